#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "dataset/cache_budget.hpp"
#include "dataset/stored_dataset.hpp"
#include "file/paths.hpp"
#include "pentad/group.hpp"

namespace pentad {

/// `relative` as seen from `base`, tidied.
std::string join_paths(std::string_view base, std::string_view relative);

/// The way between public handles and the engine's state.
class Handles {
 public:
  static Object make(Location&& location, std::string path) { return {std::move(location), std::move(path)}; }
  static Group make_group(Location&& location, std::string path) {
    return Group(make(std::move(location), std::move(path)));
  }
  static Dataset make_dataset(Location&& location, std::string path) {
    return Dataset(make(std::move(location), std::move(path)));
  }

  static const Location& location(const Object& handle) noexcept { return handle.location_; }
  static FileAccess& access(const Object& handle) noexcept { return *handle.location_.access; }
  static StoredObject& object(const Object& handle) noexcept { return *handle.location_.object; }
  static StoredGroup& group(const Group& handle) noexcept { return static_cast<StoredGroup&>(object(handle)); }
  static StoredDataset& dataset(const Dataset& handle) noexcept { return static_cast<StoredDataset&>(object(handle)); }

  /// Runs one call on an open file, and names the file and the object, or its member `path`, in any error.
  template <class Action>
  static decltype(auto) call(const Object& handle, std::string_view path, const Action& action) {
    for (int attempt = 0;; ++attempt) {
      try {
        const FileAccess::Call call(access(handle));
        return action();
      } catch (Error& error) {
        if (may_pass(handle, error, attempt)) continue;
        describe(handle, path, error);
        throw;
      }
    }
  }
  template <class Action>
  static decltype(auto) call(const Object& handle, const Action& action) {
    return call(handle, {}, action);
  }

  /// The same for a call that changes the object.
  template <class Action>
  static void change(const Object& handle, const Action& action) {
    call(handle, [&] {
      const std::shared_lock gate = access(handle).begin_change();
      action();
    });
    CacheBudget::instance().relieve();
  }

  /// `Dataset::view` for a type known only at run time, at any alignment.
  static std::shared_ptr<const void> map(const Dataset& handle, Shape& shape) {
    return handle.map(handle.type(), 1, shape);
  }

  /// The stored form of a type for new elements in `file`.
  static ElementType element_for(FileState& file, const Datatype& type);
  /// The same from a named datatype, which gains a user. The caller holds the gate.
  static ElementType element_for(FileState& file, const Object& named_type);
  static std::optional<Object> named_type_of(const Object& user, const ElementType& element);

 private:
  /// Whether the error may come from catching a live file's writer halfway. If so, this has waited for it.
  static bool may_pass(const Object& handle, const Error& error, int attempt);
  static void describe(const Object& handle, std::string_view path, Error& error);
};

}  // namespace pentad
