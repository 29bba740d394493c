#include "pentad/file.hpp"

#include "api/handles.hpp"
#include "storage/callback_storage.hpp"
#include "storage/memory_storage.hpp"

namespace pentad {
namespace {

Object root_of(std::shared_ptr<FileAccess> access) {
  std::shared_ptr<StoredObject> root = access->file().root();
  return Handles::make({std::move(access), std::move(root)}, "/");
}

void flush_file(const File& file, bool sync) {
  FileAccess& access = Handles::access(file);
  try {
    const FileAccess::Call call(access);
    access.flush(sync);
  } catch (Error& error) {
    access.note_reported();
    error.add_context(access.name());
    throw;
  }
}

}  // namespace

File::File(const std::filesystem::path& path, Mode mode, const FileOptions& options)
    : File(root_of(FileAccess::open(path, mode, options))) {}

File File::from_memory(Bytes image, const FileOptions& options) {
  const std::shared_ptr<const std::byte> borrowed(std::shared_ptr<void>(), image.data());
  return File(root_of(FileAccess::open(std::make_unique<MemoryStorage>(borrowed, image.size()), "(memory)", options)));
}

File File::from_callbacks(ReadCallbacks callbacks, const FileOptions& options) {
  std::string name = callbacks.name;
  return File(
      root_of(FileAccess::open(std::make_unique<CallbackStorage>(std::move(callbacks)), std::move(name), options)));
}

std::uint64_t File::user_block_size() const { return Handles::object(*this).file().transaction.superblock().base; }

void File::flush() const { flush_file(*this, false); }
void File::sync() const { flush_file(*this, true); }

void File::go_live() const {
  Handles::call(*this, [&] {
    Handles::access(*this).begin_change();
    Handles::access(*this).file().go_live();
  });
}

bool File::is_live() const { return Handles::object(*this).file().transaction.is_followed(); }
void File::close() const { Handles::access(*this).close(); }

void set_close_failure_handler(std::function<void(const Error&)> handler) {
  set_unreported_failure_handler(std::move(handler));
}

void save(const std::filesystem::path& file, std::string_view dataset, const Input& data,
          const DatasetOptions& options) {
  const File opened(file, Mode::edit_or_create);
  opened.write(dataset, data, options);
  opened.close();
}

}  // namespace pentad
