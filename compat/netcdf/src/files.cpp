#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "base/bytes.hpp"
#include "call.hpp"
#include "storage/file_storage.hpp"
#include "storage/replacement.hpp"
#include "transaction/transaction.hpp"

namespace pentad::netcdf::c {
namespace {

constexpr int format_flags = NC_NETCDF4 | NC_64BIT_OFFSET | NC_64BIT_DATA;

std::atomic<Format> default_format = Format::cdf1;

bool has(int mode, int flags) { return (mode & flags) != 0; }

Format format_for(int mode) {
  require(std::popcount(static_cast<unsigned>(mode & format_flags)) <= 1);
  const Format format = has(mode, NC_NETCDF4)        ? Format::netcdf4
                        : has(mode, NC_64BIT_OFFSET) ? Format::cdf2
                        : has(mode, NC_64BIT_DATA)   ? Format::cdf5
                                                     : default_format.load();
  return format == Format::netcdf4 && has(mode, NC_CLASSIC_MODEL) ? Format::netcdf4_classic : format;
}

int flags_for(Format format) {
  if (is_hdf5(format)) return format == Format::netcdf4 ? NC_NETCDF4 : NC_NETCDF4 | NC_CLASSIC_MODEL;
  return format == Format::cdf1 ? 0 : format == Format::cdf2 ? NC_64BIT_OFFSET : NC_64BIT_DATA;
}

std::string_view local_path(const char* path) {
  std::string_view name = given(path);
  name.remove_prefix(std::min(name.find_first_not_of(" \t\n"), name.size()));
  const std::size_t scheme_end = name.find("://");
  require(scheme_end == std::string_view::npos || name.find('/') < scheme_end, NC_ENOTBUILT);
  return name;
}

Buffer load_image(std::string_view path) {
  const FileStorage storage(path, FileStorage::Access::read);
  Buffer image(storage.size());
  storage.read_one(0, image);
  require(!image.empty(), NC_ENOTNC);
  return image;
}

void save_image(const std::string& path, Bytes image) {
  // An earlier file holds data that a power cut must not take.
  const bool replaces = FileStorage(path, FileStorage::Access::write_or_create).size() > 0;
  const Durability durability =
      durability_from_environment().value_or(replaces ? Durability::power : Durability::process);
  Replacement replacement(real_path(path));
  const std::unique_ptr<Storage> storage = replacement.open();
  storage->write_one(0, image);
  if (durability == Durability::power) storage->barrier();
  storage->close();
  replacement.publish(durability);
}

/// Opening a file reports some failures as the system does.
int start(std::string_view path, int mode, bool is_new, int* ncid, FunctionRef<File(const Options&)> open,
          const NC_memio& image = {}) {
  try {
    const File file = open(chosen_options(is_new ? format_for(mode) : Format::netcdf4));
    if (is_new && has(mode, NC_NOFILL) && !is_hdf5(file.format())) file.set_filled(false);
    auto opening = std::make_shared<Opening>(file, std::string(path), mode, is_new);
    opening->image = image;
    opening->reported_cache = reported_cache();
    give(ncid, add_opening(std::move(opening)));
    return NC_NOERR;
  } catch (const netcdf::Error&) {
    throw;
  } catch (const pentad::Error& error) {
    if (error.code() == Errc::not_found) return is_new && is_hdf5(format_for(mode)) ? EACCES : ENOENT;
    if (error.code() == Errc::already_exists) return NC_EEXIST;
    if (error.code() == Errc::locked && is_new) return EACCES;
    if (error.code() == Errc::truncated) return NC_EHDFERR;
    throw;
  }
}

int open_image(const char* name, int mode, const NC_memio& image, int* ncid) {
  require(image.memory != nullptr && image.size >= 4 && !has(mode, NC_MMAP));
  const Bytes bytes(static_cast<const std::byte*>(image.memory), image.size);
  const auto open = [&](const Options& options) {
    return has(mode, NC_WRITE) ? File::in_memory(Buffer::copy_of(bytes), options) : File::from_memory(bytes, options);
  };
  return start(given(name), (mode | NC_INMEMORY) & ~NC_DISKLESS, false, ncid, open, image);
}

/// Gives the file's last bytes to the caller: in the memory that it came in if that is locked, and else from `malloc`.
NC_memio hand_over(Bytes bytes, NC_memio image) {
  if (has(image.flags, NC_MEMIO_LOCKED)) {
    require(bytes.size() <= image.size, NC_EINMEMORY);
  } else {
    void* const memory = std::realloc(image.memory, bytes.size());
    require(memory != nullptr, NC_ENOMEM);
    image.memory = memory;
  }
  copy_bytes(bytes, static_cast<std::byte*>(image.memory));
  return {bytes.size(), image.memory, image.flags};
}

void free_image(const NC_memio& image) {
  if (!has(image.flags, NC_MEMIO_LOCKED)) std::free(image.memory);
}

}  // namespace

extern "C" {

int nc_set_default_format(int format, int* old_format) {
  give(old_format, default_format.load());
  if (format < NC_FORMAT_CLASSIC || format > NC_FORMAT_64BIT_DATA) return NC_EINVAL;
  default_format = static_cast<Format>(format);
  return NC_NOERR;
}

int nc_create(const char* path, int mode, int* ncid) {
  return call([&] {
    require(!has(mode, NC_DISKLESS) || !has(mode, NC_INMEMORY | NC_MMAP), NC_EDISKLESS);
    const std::string name(local_path(path));
    const bool keeps_existing = has(mode, NC_NOCLOBBER);
    if (has(mode, NC_DISKLESS) && has(mode, NC_PERSIST) && keeps_existing && access(name.c_str(), F_OK) == 0) {
      return NC_EEXIST;
    }
    return start(name, mode | NC_WRITE, true, ncid, [&](const Options& options) {
      if (has(mode, NC_DISKLESS | NC_INMEMORY)) return File::in_memory({}, options);
      return File(name, keeps_existing ? Mode::create : Mode::overwrite, options);
    });
  });
}

int nc_open(const char* path, int mode, int* ncid) {
  return call([&] {
    require(!has(mode, NC_INMEMORY), NC_EINMEMORY);
    const std::string_view name = local_path(path);
    return start(name, mode, false, ncid, [&](const Options& options) {
      if (has(mode, NC_DISKLESS) && has(mode, NC_WRITE)) return File::in_memory(load_image(name), options);
      return File(name, has(mode, NC_WRITE) ? Mode::edit : Mode::read, options);
    });
  });
}

int nc__create(const char* path, int mode, size_t /*initial_size*/, size_t* /*buffer_hint*/, int* ncid) {
  return nc_create(path, mode, ncid);
}

int nc__open(const char* path, int mode, size_t* /*buffer_hint*/, int* ncid) { return nc_open(path, mode, ncid); }

int nc_create_mem(const char* name, int mode, size_t /*initial_size*/, int* ncid) {
  return has(mode, NC_MMAP) ? NC_EINVAL : nc_create(name, (mode | NC_INMEMORY) & ~NC_DISKLESS, ncid);
}

int nc_open_mem(const char* name, int mode, size_t size, void* memory, int* ncid) {
  if (has(mode, NC_WRITE)) return NC_EINVAL;
  return call([&] { return open_image(name, mode, {size, memory, NC_MEMIO_LOCKED}, ncid); });
}

int nc_open_memio(const char* name, int mode, NC_memio* image, int* ncid) {
  return call([&] {
    require(image != nullptr);
    check(open_image(name, mode, *image, ncid));
    if (!has(image->flags, NC_MEMIO_LOCKED)) image->memory = nullptr;
  });
}

int nc_close_memio(int ncid, NC_memio* image) {
  return call([&] {
    const std::shared_ptr<Opening> opening = take_opening(ncid);
    const Buffer bytes = opening->file.close();
    if (has(opening->mode, NC_DISKLESS) && has(opening->mode, NC_PERSIST) && !bytes.empty()) {
      save_image(opening->path, bytes);
    }
    if (!has(opening->mode, NC_INMEMORY)) return;
    const bool is_wanted = image != nullptr || has(opening->image.flags, NC_MEMIO_LOCKED);
    const NC_memio last = bytes.empty() || !is_wanted ? opening->image : hand_over(bytes, opening->image);
    image != nullptr ? give(image, last) : free_image(last);
  });
}

int nc_close(int ncid) { return nc_close_memio(ncid, nullptr); }

int nc_abort(int ncid) {
  return call([&] {
    const std::shared_ptr<Opening> opening = take_opening(ncid);
    opening->is_defining ? opening->file.abandon() : void(opening->file.close());
    free_image(opening->image);
    if (opening->is_new && !has(opening->mode, NC_DISKLESS | NC_INMEMORY)) unlink(opening->path.c_str());
  });
}

int nc_redef(int ncid) {
  return call(ncid, [](const Place& place) {
    require(place.opening->file.is_writable(), NC_EPERM);
    require(!place.opening->is_defining.exchange(true) || !place.opening->is_strict(), NC_EINDEFINE);
  });
}

int nc__enddef(int ncid, size_t after_header, size_t data_alignment, size_t before_records, size_t record_alignment) {
  return call(ncid, [&](const Place& place) {
    const auto alignment = [](size_t asked) { return asked == NC_ALIGN_CHUNK ? 4 * kib : asked; };
    Opening& opening = *place.opening;
    require(opening.is_defining, NC_ENOTINDEFINE);
    opening.file.commit({after_header, alignment(data_alignment), before_records, alignment(record_alignment)});
    opening.is_defining = opening.is_new = false;
    opening.end_change();
  });
}

int nc_enddef(int ncid) { return nc__enddef(ncid, 0, 4, 0, 4); }

int nc_sync(int ncid) {
  return call(ncid, [](const Place& place) {
    place.opening->begin_data_access();
    place.opening->file.flush();
  });
}

int nc_delete(const char* path) {
  return call([&] {
    int ncid = 0;
    check(nc_open(path, NC_NOWRITE, &ncid));
    check(nc_close(ncid));
    return unlink(path) == 0 ? NC_NOERR : errno;
  });
}

int nc_set_fill(int ncid, int mode, int* old_mode) {
  return call(ncid, [&](const Place& place) {
    require(place.opening->file.is_writable(), NC_EPERM);
    require(mode == NC_FILL || mode == NC_NOFILL);
    give(old_mode, place.opening->file.set_filled(mode == NC_FILL) ? NC_FILL : NC_NOFILL);
  });
}

int nc_inq_path(int ncid, size_t* length, char* path) {
  return call(ncid, [&](const Place& place) {
    give(length, place.opening->path.size());
    give_text(path, place.opening->path);
  });
}

int nc_inq_format(int ncid, int* format) {
  return call(ncid, [&](const Place& place) { give(format, place.opening->file.format()); });
}

int nc_inq_format_extended(int ncid, int* implementation, int* mode) {
  return call(ncid, [&](const Place& place) {
    give(implementation, place.is_classic() ? NC_FORMATX_NC3 : NC_FORMATX_NC_HDF5);
    give(mode, (place.opening->mode & ~format_flags) | flags_for(place.opening->file.format()));
  });
}

int nc_create_par_fortran(const char* /*path*/, int /*mode*/, int /*communicator*/, int /*info*/, int* /*ncid*/) {
  return NC_ENOPAR;
}
int nc_open_par_fortran(const char* /*path*/, int /*mode*/, int /*communicator*/, int /*info*/, int* /*ncid*/) {
  return NC_ENOPAR;
}
int nc_var_par_access(int /*ncid*/, int /*varid*/, int /*access*/) { return NC_ENOPAR; }

}  // extern "C"
}  // namespace pentad::netcdf::c
