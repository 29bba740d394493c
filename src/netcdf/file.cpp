#include <array>

#include "base/bytes.hpp"
#include "netcdf/backends.hpp"
#include "netcdf/image_storage.hpp"
#include "storage/file_storage.hpp"
#include "storage/memory_storage.hpp"

namespace pentad::netcdf {
namespace {

using Access = FileStorage::Access;

bool starts_as_classic(const Storage& storage) {
  std::array<std::byte, 3> magic{};
  if (storage.size() >= magic.size()) storage.read_one(0, magic);
  return as_text(magic) == "CDF";
}

Access access_for(Mode mode) {
  if (mode == Mode::read) return Access::read;
  if (mode == Mode::create) return Access::create_new;
  return mode == Mode::edit ? Access::write : Access::write_or_create;
}

/// Classic files are not locked, but this may be an HDF5 file that someone has open.
void empty_file(const std::filesystem::path& path) {
  FileStorage storage(path, Access::write_or_create);
  storage.lock(true);
  storage.resize(0);
}

std::unique_ptr<Backend> open_on_disk(FileNode& file, const std::filesystem::path& path, Mode mode) {
  const bool replaces = mode == Mode::create || mode == Mode::overwrite;
  if (replaces && is_hdf5(file.format)) return open_hdf5(file, path, mode);
  std::unique_ptr<FileStorage> storage = with_context([&] { return file.name; },
                                                      [&] {
                                                        if (mode == Mode::overwrite) empty_file(path);
                                                        return std::make_unique<FileStorage>(path, access_for(mode));
                                                      });
  const bool is_new = storage->size() == 0 && mode != Mode::read && mode != Mode::edit;
  if (is_new ? !is_hdf5(file.format) : starts_as_classic(*storage)) {
    return open_classic(file, std::move(storage), file.is_writable ? real_path(path) : path);
  }
  storage.reset();
  return open_hdf5(file, path, is_new ? Mode::overwrite : mode == Mode::read ? Mode::read : Mode::edit);
}

std::shared_ptr<FileNode> open_path(const std::filesystem::path& path, Mode mode, const Options& options) {
  auto file = std::make_shared<FileNode>(path.native(), mode != Mode::read, options);
  file->backend = open_on_disk(*file, path, mode);
  return file;
}

std::shared_ptr<FileNode> open_storage(std::unique_ptr<Storage> storage, bool writable, const Options& options) {
  auto file = std::make_shared<FileNode>("(memory)", writable, options);
  const bool is_classic = writable && storage->size() == 0 ? !is_hdf5(options.format) : starts_as_classic(*storage);
  file->backend = is_classic ? open_classic(*file, std::move(storage), {}) : open_hdf5(*file, std::move(storage));
  return file;
}

}  // namespace

File::File(const std::shared_ptr<FileNode>& file) noexcept : Group(file, file->root()) {}

File::File(const std::filesystem::path& path, Mode mode, const Options& options)
    : File(open_path(path, mode, options)) {}

File File::from_memory(Bytes image, const Options& options) {
  const std::shared_ptr<const std::byte> borrowed(std::shared_ptr<void>(), image.data());
  return File(open_storage(std::make_unique<MemoryStorage>(borrowed, image.size()), false, options));
}

File File::in_memory(Buffer image, const Options& options) {
  auto shared = std::make_shared<Buffer>(std::move(image));
  const std::shared_ptr<FileNode> file = open_storage(open_image_storage(shared), true, options);
  file->image = std::move(shared);
  return File(file);
}

Format File::format() const noexcept { return file().format; }
bool File::is_writable() const noexcept { return file().is_writable; }

bool File::set_filled(bool is_filled) const {
  const auto lock = redefine(file());
  if (!is_hdf5(format())) {
    for (VariableNode& variable : file().variables) variable.is_filled = is_filled;
  }
  return std::exchange(file().is_filled, is_filled);
}

void File::commit(const Spacing& spacing) const {
  const auto lock = is_writable() ? redefine(file()) : exclude(file());
  file().commit(spacing);
}

void File::flush() const {
  const auto lock = exclude(file());
  file().commit();
  file().backend->flush();
}

Buffer File::close() const {
  const std::lock_guard lock(file().mutex);
  file().close(true);
  return file().image ? std::move(*file().image) : Buffer();
}

void File::abandon() const {
  const std::lock_guard lock(file().mutex);
  file().close(false);
}

bool is_classic_file(const std::filesystem::path& path) {
  return with_context([&] { return path.native(); },
                      [&] { return starts_as_classic(FileStorage(path, Access::read)); });
}

}  // namespace pentad::netcdf
