// What an open file says about itself.

#include <algorithm>

#include "api/handles.hpp"
#include "drivers.hpp"
#include "places.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task inspect_file{&H5E_FILE_g, &H5E_CANTGET_g, "unable to get information about the file"};

std::shared_ptr<Opening> opening_of(hid_t file) { return handle_of<FileHandle>(file)->opening(); }

Transaction& transaction_of(const Opening& opening) { return opening.access->file().state().transaction; }

std::vector<hid_t> ids_in(hid_t file, unsigned kinds) {
  require((kinds & H5F_OBJ_ALL) != 0, "no kind of object was named");
  return open_ids(file == H5F_OBJ_ALL ? nullptr : opening_of(file).get(), kinds);
}

}  // namespace

extern "C" {

ssize_t H5Fget_obj_count(hid_t file, unsigned kinds) {
  return api([&] { return ids_in(file, kinds).size(); });
}

ssize_t H5Fget_obj_ids(hid_t file, unsigned kinds, size_t room, hid_t* ids) {
  return api([&] {
    const std::vector<hid_t> all = ids_in(file, kinds);
    return std::copy_n(all.begin(), std::min(room, all.size()), &given(ids)) - ids;
  });
}

ssize_t H5Fget_name(hid_t object, char* name, size_t room) {
  return api([&] { return copy_text(Place(object).opening()->access->name(), name, room); });
}

herr_t H5Fget_intent(hid_t file, unsigned* flags) {
  return api([&] { set_if_wanted(flags, opening_of(file)->flags.load()); });
}

herr_t H5Fget_fileno(hid_t file, unsigned long* number) {
  return api([&] { set_if_wanted(number, opening_of(file)->file_number()); });
}

hid_t H5Fget_access_plist(hid_t file) {
  return api([&] {
    const auto opening = opening_of(file);
    FileAccessList access = *opening->settings;
    if (access.close_degree == H5F_CLOSE_DEFAULT) access.close_degree = H5F_CLOSE_WEAK;
    if (opening->access->file().state().format >= Format::v1_10)
      access.formats[0] = std::max(access.formats[0], H5F_LIBVER_V110);
    return add_list(access);
  });
}

hid_t H5Fget_create_plist(hid_t file) {
  return api([&] {
    const auto opening = opening_of(file);
    FileCreationList creation = opening->creation ? *opening->creation : FileCreationList();
    const format::Superblock& superblock = transaction_of(*opening).superblock();
    creation.user_block = superblock.base;
    creation.superblock_version = superblock.version;
    creation.widths = {superblock.widths.offset, superblock.widths.length};
    if (!opening->creation) {
      creation.group_ranks = {superblock.ranks.group, superblock.ranks.symbol_leaf};
      creation.chunk_rank = superblock.ranks.chunk;
    }
    describe_creation(opening->root, creation);
    return add_list(creation);
  });
}

herr_t H5Fget_eoa(hid_t file, haddr_t* end) {
  return api([&] {
    const Transaction& transaction = transaction_of(*opening_of(file));
    set_if_wanted(end, transaction.superblock().base +
                           (transaction.is_writable() ? transaction.end() : transaction.superblock().end));
  });
}

herr_t H5Fget_filesize(hid_t file, hsize_t* size) {
  return api([&] {
    const Transaction& transaction = transaction_of(*opening_of(file));
    given(size) = std::max(transaction.storage().size(), transaction.superblock().base + transaction.end());
  });
}

hssize_t H5Fget_freespace(hid_t file) {
  return api([&] {
    const Transaction& transaction = transaction_of(*opening_of(file));
    return transaction.is_writable() ? transaction.space().unused() : 0;
  });
}

herr_t H5Fget_info2(hid_t object, H5F_info2_t* info) {
  return api([&] {
    const format::Superblock& superblock = transaction_of(*Place(object).opening()).superblock();
    given(info) = {.super = {.version = superblock.version, .super_size = superblock.size}};
  });
}

ssize_t H5Fget_file_image(hid_t file, void* image, size_t room) {
  return api(inspect_file, [&] {
    const auto opening = opening_of(file);
    flush_file_of(opening->root);
    return Handles::call(opening->root, [&] {
      const Transaction& transaction = transaction_of(*opening);
      // An image leaves out the user block.
      const std::uint64_t size = transaction.superblock().end;
      if (image == nullptr) return size;
      require(room >= size, "the buffer is too small for the image");
      transaction.storage().read_one(transaction.superblock().base, {static_cast<std::byte*>(image), size});
      return size;
    });
  });
}

herr_t H5Fget_vfd_handle(hid_t file, hid_t /*access*/, void** handle) {
  return api(inspect_file, [&] {
    const auto opening = opening_of(file);
    Storage& storage = transaction_of(*opening).storage();
    if (auto* own = dynamic_cast<DriverStorage*>(&storage)) {
      given(handle) = own->handle();
      return;
    }
    const hid_t driver = opening->settings->driver;
    if (driver == H5FD_CORE_id_g || driver == H5FD_STDIO_id_g)
      fail(Errc::unsupported, "the file is reached through a descriptor, which this driver has no way to give");
    opening->descriptor = dynamic_cast<FileStorage&>(storage).descriptor();
    given(handle) = &opening->descriptor;
  });
}

herr_t H5Fget_mdc_hit_rate(hid_t file, double* rate) {
  return api([&] {
    const ReadCache::Use use = transaction_of(*opening_of(file)).cache_use(false);
    given(rate) = use.reads == 0 ? 0 : static_cast<double>(use.reads - use.misses) / static_cast<double>(use.reads);
  });
}

herr_t H5Freset_mdc_hit_rate_stats(hid_t file) {
  return api([&] { transaction_of(*opening_of(file)).cache_use(true); });
}

herr_t H5Fget_mdc_size(hid_t file, size_t* most, size_t* least_clean, size_t* size, int* entries) {
  return api([&] {
    const ReadCache::Use use = transaction_of(*opening_of(file)).cache_use(false);
    set_if_wanted(most, use.most_bytes);
    set_if_wanted(least_clean, 0);
    set_if_wanted(size, use.bytes);
    set_if_wanted(entries, use.stretches);
  });
}

herr_t H5Fget_mdc_config(hid_t file, H5AC_cache_config_t* settings) {
  return api([&] { given(settings) = opening_of(file)->settings->metadata_cache.value; });
}

herr_t H5Fset_mdc_config(hid_t file, const H5AC_cache_config_t* settings) {
  return api([&] {
    const auto opening = opening_of(file);
    auto changed = std::make_shared<FileAccessList>(*opening->settings);
    changed->metadata_cache = {given(settings)};
    opening->settings = std::move(changed);
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
