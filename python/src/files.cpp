#include <algorithm>
#include <cstdio>

#include "api/handles.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "file_objects.hpp"
#include "handle.hpp"
#include "netcdf/image_storage.hpp"

namespace pentad::python {
namespace {

/// The files open for writing, since Python may exit without destroying their handles. Python's lock guards it.
class WritableFiles {
 public:
  static WritableFiles& instance() {
    static auto& files = *new WritableFiles;
    return files;
  }

  void add(const std::shared_ptr<FileAccess>& access) {
    if (files_.size() == files_.capacity()) std::erase_if(files_, [](const auto& file) { return file.expired(); });
    files_.push_back(access);
  }

  /// Those that are still open, without what a forked child has inherited.
  std::vector<std::shared_ptr<FileAccess>> list() const {
    std::vector<std::shared_ptr<FileAccess>> open;
    for (const auto& file : files_) {
      if (auto access = file.lock(); access && access->file().state().transaction.is_own()) open.push_back(access);
    }
    return open;
  }

 private:
  std::vector<std::weak_ptr<FileAccess>> files_;
};

void flush(FileAccess& access) {
  access.flush(false);
  if (auto* file = dynamic_cast<FileObjectStorage*>(&access.file().state().transaction.storage())) file->barrier();
}

/// Ends files that are not on disk while Python can still run, or else those that are.
void finish_files(const std::vector<std::shared_ptr<FileAccess>>& files, bool on_disk) {
  for (const auto& access : files) {
    if (access->folder().empty() == on_disk) continue;
    try {
      if (on_disk) {
        access->close();
      } else {
        // Handlers that run later may still use it.
        const FileAccess::Call call(*access);
        flush(*access);
      }
    } catch (const Error& error) {
      if (error.code() != Errc::closed) fmt::print(stderr, "pentad: data was lost at exit: {}\n", error.what());
    }
  }
}

void register_exit_handlers() {
  nb::module_::import_("atexit").attr("register")(nb::cpp_function([] {
    auto files = WritableFiles::instance().list();
    unlocked([&] { finish_files(std::exchange(files, {}), false); });
  }));
  Py_AtExit([] { finish_files(WritableFiles::instance().list(), true); });
}

Mode mode_from(nb::handle mode) {
  const std::string_view text = PyUnicode_Check(mode.ptr()) ? name_from(mode) : "";
  if (text == "r") return Mode::read;
  if (text == "r+") return Mode::edit;
  if (text == "w") return Mode::overwrite;
  if (text == "w-" || text == "x") return Mode::create;
  if (text == "a") return Mode::edit_or_create;
  raise(PyExc_ValueError, "the mode is r, r+, w, w-, x or a, not {}", nb::repr(mode).c_str());
}

FileOptions options_from(nb::handle settings) {
  const auto flag = [&](const char* name) { return static_cast<bool>(nb::bool_(settings.attr(name))); };
  FileOptions options{.mapped = flag("mapped"),
                      .locking = flag("locking"),
                      .fill_missing_sources = flag("fill_missing_sources"),
                      .user_block = nb::cast<std::uint64_t>(settings.attr("userblock_size")),
                      .root = {.track_order = flag("track_order")}};
  if (const nb::object durability = settings.attr("durability"); !durability.is_none()) {
    options.durability = name_from(durability) == "power" ? Durability::power : Durability::process;
  }
  if (flag("newer_format")) options.format = Format::v1_10;
  for (const nb::handle folder : settings.attr("external_folders"))
    options.external_folders.emplace_back(path_from(folder));
  return options;
}

void attach(nb::handle self, FunctionRef<std::shared_ptr<FileAccess>()> open, nb::object settings) {
  if (!nb::isinstance<Handle>(self)) raise(PyExc_TypeError, "{} is not a File", class_name(self));
  Object root = with_file_errors([&] {
    return unlocked([&] {
      std::shared_ptr<FileAccess> access = open();
      std::shared_ptr<StoredObject> object = access->file().root();
      return Handles::make({std::move(access), std::move(object)}, "/");
    });
  });
  close_at_exit(root);
  initialize(self, std::make_shared<Opened>(std::move(root), std::make_shared<OpenContext>(std::move(settings))));
}

void open_path(nb::handle self, nb::handle name, nb::handle mode, nb::object settings) {
  const Mode meant = mode_from(mode);
  const FileOptions options =
      settings.is_valid() ? options_from(settings) : FileOptions{.root = {.track_order = config().track_order}};
  const std::filesystem::path path = path_from(name);
  attach(self, [&] { return FileAccess::open(path, meant, options); }, std::move(settings));
}

/// Some file objects have `__fspath__` too.
bool is_path(nb::handle name) {
  return PyUnicode_Check(name.ptr()) || (nb::hasattr(name, "__fspath__") && !nb::hasattr(name, "seek"));
}

/// `File.__init__`. A path and a mode alone run no Python code.
void open(nb::handle self, const nb::args& arguments, const nb::kwargs& keywords) {
  const bool has_mode = keywords.size() == 1 && keywords.contains("mode");
  const bool is_short =
      arguments.size() == 1 ? keywords.empty() || has_mode : arguments.size() == 2 && keywords.empty();
  if (!is_short || !is_path(arguments[0])) {
    self.attr("_open_with")(*arguments, **keywords);
    return;
  }
  static PyObject* const read_mode = PyUnicode_InternFromString("r");
  const nb::object mode =
      has_mode ? nb::object(keywords["mode"]) : nb::borrow(arguments.size() == 2 ? arguments[1].ptr() : read_mode);
  open_path(self, arguments[0], mode, {});
}

void open_storage(nb::handle self, std::unique_ptr<Storage> storage, nb::handle name, bool writable,
                  nb::object settings) {
  const FileOptions options = options_from(settings);
  const std::string label = path_from(name);
  attach(self, [&] { return FileAccess::open(std::move(storage), label, options, writable); }, std::move(settings));
}

void open_image(nb::handle self, nb::handle image, nb::handle name, bool writable, nb::object settings) {
  std::unique_ptr<Storage> storage = open_buffer(image);
  if (writable) storage = netcdf::open_image_storage(std::make_shared<Buffer>(Buffer::copy_of(storage->resident())));
  open_storage(self, std::move(storage), name, writable, std::move(settings));
}

/// Runs `action` on the open file, without Python's lock.
template <class Action>
auto with_access(const Handle& self, const Action& action) {
  const auto opened = self.opened();
  const Object& object = opened->object();
  return unlocked([&] { return Handles::call(object, [&] { return action(Handles::access(object)); }); });
}

void close(const Handle& self) {
  const auto opened = self.opened();
  unlocked([&] { Handles::access(opened->object()).close(); });
}

nb::bytes image_of(const Handle& self) {
  const Buffer image = with_access(self, [](FileAccess& access) {
    flush(access);
    const Transaction& transaction = access.file().state().transaction;
    Buffer bytes(transaction.superblock().base + transaction.superblock().end);
    transaction.storage().read_one(0, bytes);
    return bytes;
  });
  return nb::bytes(image.data(), image.size());
}

/// Its name, absolute path or `None`, whether it is writable, whether it is live, and the size of its user block.
nb::tuple describe(const Handle& self) {
  const auto opened = self.opened();
  FileAccess& access = Handles::access(opened->object());
  const Transaction& transaction = access.file().state().transaction;
  Handles::call(opened->object(), [] {});
  const std::filesystem::path folder = access.folder();
  const std::filesystem::path path = folder / std::filesystem::path(access.name()).filename();
  return nb::make_tuple(path_to_python(access.name()), folder.empty() ? nb::none() : path_to_python(path.native()),
                        access.is_writable(), (transaction.superblock().flags & format::Superblock::open_for_swmr) != 0,
                        transaction.superblock().base);
}

}  // namespace

void close_at_exit(const Object& object) {
  if (Handles::access(object).is_writable()) WritableFiles::instance().add(Handles::location(object).access);
}

void bind_files(HandleClass& handle) {
  register_exit_handlers();
  handle.def("_open", open)
      .def("_open_path", open_path)
      .def("_open_image", open_image)
      .def("_open_file_object",
           [](nb::handle self, nb::handle file, nb::handle name, bool writable, nb::object settings) {
             open_storage(self, std::make_unique<FileObjectStorage>(file), name, writable, std::move(settings));
           })
      .def("_open_root_of",
           [](nb::handle self, const Handle& member) {
             if (!nb::isinstance<Handle>(self)) raise(PyExc_TypeError, "{} is not a File", class_name(self));
             const auto opened = member.opened();
             initialize(self, std::make_shared<Opened>(root_of(opened->object()), opened->context()));
           })
      .def("_settings",
           [](const Handle& self) {
             const nb::object settings = self.opened()->context()->settings();
             return settings.is_valid() ? settings : nb::none();
           })
      .def("_describe_file", describe)
      .def("_align",
           [](const Handle& self, std::uint64_t threshold, std::uint64_t interval) {
             with_access(self, [&](FileAccess& access) {
               access.file().state().transaction.space().align_large_blocks(threshold, interval);
             });
           })
      .def("_file_image", image_of)
      .def("_flush", [](const Handle& self) { with_access(self, flush); })
      .def("_sync", [](const Handle& self) { with_access(self, [](FileAccess& access) { access.flush(true); }); })
      .def("_go_live",
           [](const Handle& self) {
             with_access(self, [](FileAccess& access) {
               access.begin_change();
               access.file().go_live();
             });
           })
      .def("_close", close, "Flushes and releases the file. Its groups and datasets cannot be used afterwards.")
      .def("_enter", [](nb::object self) { return self; })
      // A subclass may have more to write in its own `close`.
      .def(
          "_exit", [](nb::handle self, nb::handle, nb::handle, nb::handle) { self.attr("close")(); }, nb::arg().none(),
          nb::arg().none(), nb::arg().none());
}

}  // namespace pentad::python
