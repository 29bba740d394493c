// Opening, flushing and closing files.

#include "api/handles.hpp"
#include "drivers.hpp"
#include "places.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task open_file{&H5E_FILE_g, &H5E_CANTOPENFILE_g, "unable to open file"};
constexpr Task create_file{&H5E_FILE_g, &H5E_CANTOPENFILE_g, "unable to create file"};

FileOptions options_from(const FileAccessList& access, const FileCreationList* creation) {
  FileOptions options{.locking = access.locking[0], .external_in_working_folder = true, .fill_missing_sources = true};
  if (access.formats[0] >= H5F_LIBVER_V110) options.format = Format::v1_10;
  if (creation != nullptr) {
    options.user_block = creation->user_block;
    options.root.track_order = creation->link_order != 0 || creation->attribute_order != 0;
  }
  return options;
}

/// Null if the file is an ordinary one on disk. So is one of the core driver that is to end up there.
std::unique_ptr<Storage> driver_storage(const char* name, unsigned flags, bool is_new, const FileAccessList& access) {
  if (access.own_driver) return open_with_own_driver(name, flags, access);
  if (access.driver != H5FD_CORE_id_g) return nullptr;
  const bool is_writable = (flags & H5F_ACC_RDWR) != 0;
  if (!access.core_has_backing || !is_writable) {
    return open_in_memory(name, access, !is_new);
  }
  if (access.image && !is_new) {
    const std::unique_ptr<Storage> image = open_in_memory(name, access, false);
    Buffer bytes(image->size());
    image->read_one(0, bytes);
    FileStorage file(name, FileStorage::Access::create_new);
    file.write_one(0, bytes);
    file.close();
  }
  return nullptr;
}

hid_t add_file(std::shared_ptr<Opening> opening) {
  return add_resident(H5I_FILE, std::make_shared<FileHandle>(), std::move(opening));
}

/// `creation` is set for a new file.
std::shared_ptr<Opening> open(const char* name, unsigned flags, hid_t access_list, const FileCreationList* creation) {
  name_from(name);
  std::shared_ptr<const FileAccessList> access = list_or_default<FileAccessList>(access_list);
  const bool is_writable = (flags & H5F_ACC_RDWR) != 0;
  FileOptions options = options_from(*access, creation);
  if (creation != nullptr && (flags & H5F_ACC_SWMR_WRITE) != 0) options.format = Format::v1_10;
  require(creation == nullptr || access->page_buffer_size == 0 || creation->space_strategy == H5F_FSPACE_STRATEGY_PAGE,
          "a page buffer needs the paged strategy");
  std::shared_ptr<FileAccess> file;
  if (std::unique_ptr<Storage> storage = driver_storage(name, flags, creation != nullptr, *access)) {
    if (creation == nullptr && storage->size() == 0)
      fail(is_writable ? Errc::not_found : Errc::empty_file, "{}: the file is empty", name);
    if (creation != nullptr && storage->size() > 0) {
      if (access->own_driver && (flags & H5F_ACC_TRUNC) == 0)
        fail(Errc::already_exists, "{}: the file already exists", name);
      storage->resize(0);
    }
    file = FileAccess::open(std::move(storage), name, options, is_writable);
  } else {
    const Mode creating = (flags & H5F_ACC_TRUNC) != 0 ? Mode::overwrite : Mode::create;
    file = FileAccess::open(name, creation != nullptr ? creating : is_writable ? Mode::edit : Mode::read, options);
  }
  if (const auto [threshold, alignment] = access->alignment;
      is_writable && alignment > 1 && std::has_single_bit(alignment)) {
    file->file().state().transaction.space().align_large_blocks(threshold, alignment);
  }
  if (access_list != H5P_DEFAULT) {
    auto kept = std::make_shared<FileAccessList>(*access);
    // A file that is reopened says nothing of pages here, and so reports no buffer for them.
    if (creation == nullptr) kept->page_buffer_size = 0;
    kept->image.reset();
    kept->image_callbacks.reset();
    access = std::move(kept);
  }
  return std::make_shared<Opening>(std::move(file), flags & (H5F_ACC_RDWR | H5F_ACC_SWMR_READ), std::move(access));
}

void start_swmr(Opening& opening) {
  Handles::call(opening.root, [&] {
    opening.access->begin_change();
    opening.access->file().go_live();
  });
  opening.flags |= H5F_ACC_SWMR_WRITE;
}

}  // namespace

hid_t open_image(std::unique_ptr<Storage> storage, bool writable) {
  auto access = std::make_shared<FileAccessList>();
  access->driver = H5FD_CORE_id_g;
  auto file = FileAccess::open(std::move(storage), "(file image)", options_from(*access, nullptr), writable);
  return add_file(
      std::make_shared<Opening>(std::move(file), writable ? H5F_ACC_RDWR : H5F_ACC_RDONLY, std::move(access)));
}

extern "C" {

hid_t H5Fcreate(const char* name, unsigned flags, hid_t creation, hid_t access) {
  return api(create_file, [&] {
    require((flags & ~(H5F_ACC_TRUNC | H5F_ACC_EXCL | H5F_ACC_SWMR_WRITE)) == 0,
            "the flags are not those of a new file");
    require((flags & H5F_ACC_TRUNC) == 0 || (flags & H5F_ACC_EXCL) == 0, "the flags contradict each other");
    const auto settings = list_or_default<FileCreationList>(creation);
    const unsigned exclusive = (flags & H5F_ACC_TRUNC) == 0 ? H5F_ACC_EXCL : 0;
    auto opening = open(name, flags | exclusive | H5F_ACC_RDWR | H5F_ACC_CREAT, access, settings.get());
    if (creation != H5P_DEFAULT) opening->creation = std::make_shared<FileCreationList>(*settings);
    if ((flags & H5F_ACC_SWMR_WRITE) != 0) start_swmr(*opening);
    return add_file(std::move(opening));
  });
}

hid_t H5Fopen(const char* name, unsigned flags, hid_t access) {
  return api(open_file, [&] {
    require((flags & (H5F_ACC_TRUNC | H5F_ACC_EXCL)) == 0, "the flags are not those of an existing file");
    auto opening = open(name, flags, access, nullptr);
    // Opens of one file share its lock, so a later one cannot have its own way.
    require(locks_like_earlier_opens(*opening), "the file is already open with other settings for locking");
    if ((flags & H5F_ACC_SWMR_WRITE) != 0) start_swmr(*opening);
    return add_file(std::move(opening));
  });
}

hid_t H5Freopen(hid_t file) {
  return api(open_file, [&] { return add_file(handle_of<FileHandle>(file)->opening()); });
}

herr_t H5Fstart_swmr_write(hid_t file) {
  return api({&H5E_FILE_g, &H5E_CANTSET_g, "unable to start SWMR writing"}, [&] {
    const std::shared_ptr<Opening> opening = handle_of<FileHandle>(file)->opening();
    require((opening->flags & H5F_ACC_SWMR_WRITE) == 0, "the file is already being written in SWMR mode");
    start_swmr(*opening);
  });
}

herr_t H5Fflush(hid_t object, H5F_scope_t /*scope*/) {
  return api({&H5E_FILE_g, &H5E_CANTFLUSH_g, "unable to flush file"}, [&] { flush_file_of(Place(object).object()); });
}

herr_t H5Fclose(hid_t file) {
  return api({&H5E_FILE_g, &H5E_CANTCLOSEFILE_g, "unable to close file"}, [&] {
    const std::shared_ptr<Opening> opening = handle_of<FileHandle>(file)->opening();
    if (opening->settings->close_degree == H5F_CLOSE_SEMI &&
        !open_ids(opening.get(), H5F_OBJ_LOCAL | (H5F_OBJ_ALL & ~H5F_OBJ_FILE)).empty()) {
      fail(Errc::locked, "{}: objects in the file are still open", opening->access->name());
    }
    close_id(file, H5I_FILE);
  });
}

htri_t H5Fis_accessible(const char* name, hid_t access) {
  return api(open_file, [&] {
    FileAccessList settings = *list_or_default<FileAccessList>(access);
    settings.locking[0] = false;
    try {
      open(name, H5F_ACC_RDONLY, LentId(add_list(settings)), nullptr);
    } catch (const Error& error) {
      if (error.code() == Errc::not_hdf5 || error.code() == Errc::empty_file) return false;
      // These are met only after the signature.
      if (error.code() != Errc::corrupt && error.code() != Errc::truncated && error.code() != Errc::unsupported) throw;
    }
    return true;
  });
}

htri_t H5Fis_hdf5(const char* name) { return H5Fis_accessible(name, H5P_DEFAULT); }

herr_t H5Fdelete(const char* name, hid_t access) {
  const htri_t is_hdf5 = H5Fis_accessible(name, access);
  if (is_hdf5 < 0) return is_hdf5;
  return api({&H5E_FILE_g, &H5E_CANTDELETE_g, "unable to delete file"}, [&] {
    if (is_hdf5 == 0) fail(Errc::not_hdf5, "{} is not an HDF5 file", name);
    std::filesystem::remove(name);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
