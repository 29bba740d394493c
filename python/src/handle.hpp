#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "element_form.hpp"
#include "pentad/group.hpp"

namespace pentad::python {

/// What the handles that came from one open of a file share. It is made and destroyed under Python's lock.
class OpenContext {
 public:
  /// `settings` is a `pentad._settings.Settings`, or invalid if the file was opened with none.
  explicit OpenContext(nb::object settings) noexcept : settings_(std::move(settings)) {}

  const nb::object& settings() const noexcept { return settings_; }

  /// As `current_path`, but one walk of the file serves all objects that were not opened by path. Thread-safe, and
  /// called without Python's lock.
  std::string path_of(const Object& object);

 private:
  nb::object settings_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::string> paths_;
};

/// An object of an open file, and what Python keeps with it. It is made and destroyed under Python's lock.
class Opened {
 public:
  Opened(Object object, std::shared_ptr<OpenContext> context);
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;
  ~Opened();

  // These three need no Python lock. The last two throw if the object is of another kind.
  const Object& object() const noexcept;
  const Group& group() const;
  const Dataset& dataset() const;

  const std::shared_ptr<OpenContext>& context() const noexcept { return context_; }
  /// A dataset's shape, or nothing if it is null.
  std::optional<Shape> shape() const;
  /// How the elements of a dataset or a named datatype are read.
  const ElementForm& form();
  /// The chunks that have been written. Programs ask for them one by one, so those of a read-only file are kept.
  std::shared_ptr<const std::vector<ChunkInfo>> chunks();

 private:
  std::optional<std::variant<Object, Group, Dataset>> object_;
  std::shared_ptr<OpenContext> context_;
  std::optional<ElementForm> form_;
  std::shared_ptr<const std::vector<ChunkInfo>> chunks_;
};

/// The native part of `File`, `Group`, `Dataset`, `Datatype` and `AttributeManager`, which are Python subclasses.
class Handle {
 public:
  explicit Handle(std::shared_ptr<Opened> opened) noexcept : opened_(std::move(opened)) {}

  /// A call holds on to this, since another thread may `refresh` the handle meanwhile.
  std::shared_ptr<Opened> opened() const noexcept { return opened_; }

 private:
  std::shared_ptr<Opened> opened_;
};

/// The `Group`, `Dataset` or `Datatype` for an object that was reached from `origin`.
nb::object to_python(Object object, const Opened& origin);

/// Makes `instance`, which is of a subclass of `Handle` and may be uninitialized, stand for `opened`.
void initialize(nb::handle instance, std::shared_ptr<Opened> opened);

/// If the object's file is writable, has it closed at exit should Python leave it open.
void close_at_exit(const Object& object);

/// The root group of the object's file.
Object root_of(const Object& object);

/// The named datatype, if `type` is one and not a dtype.
std::optional<Object> named_type_from(nb::handle type);

using HandleClass = nb::class_<Handle>;
void bind_files(HandleClass& handle);
void bind_groups(HandleClass& handle);
void bind_new_datasets(HandleClass& handle);
void bind_datasets(HandleClass& handle);
void bind_reading(HandleClass& handle);
void bind_writing(HandleClass& handle);
void bind_attributes(HandleClass& handle);

}  // namespace pentad::python
