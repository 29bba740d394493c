#pragma once

#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "abi.hpp"
#include "convert/c_memory.hpp"
#include "ids.hpp"
#include "pentad/options.hpp"
#include "space.hpp"

// Property lists as typed values. A list's class is its C++ type, and classes inherit as those of libhdf5 do.
namespace pentad::hdf5 {

class DriverInfo;
class FileImage;
class ImageCallbacks;
class OwnedElement;

struct List {
  List() = default;
  List(const List&) = default;
  List& operator=(const List&) = default;
  virtual ~List() = default;
  bool operator==(const List&) const = default;

  /// What the program added with `H5Pinsert`.
  std::map<std::string, std::vector<std::byte>, std::less<>> inserted;
};

/// The most entries to keep in a header, and the fewest to keep outside it.
using Phases = std::array<unsigned, 2>;

struct ObjectCreationList : List {
  std::vector<Filter> filters;
  unsigned attribute_order = 0;
  Phases attribute_phases{8, 6};
  /// Times are recorded only on request.
  std::optional<bool> tracks_times;
  bool operator==(const ObjectCreationList&) const = default;
};

struct DatatypeCreationList : ObjectCreationList {};

struct GroupCreationList : ObjectCreationList {
  unsigned link_order = 0;
  Phases link_phases{8, 6};
  std::array<unsigned, 2> expected_links{4, 8};
  std::size_t local_heap_size = 0;
  bool operator==(const GroupCreationList&) const = default;
};

struct FileCreationList : GroupCreationList {
  hsize_t user_block = 0;
  unsigned superblock_version = 2;
  std::array<std::size_t, 2> widths{8, 8};
  std::array<unsigned, 2> group_ranks{16, 4};
  unsigned chunk_rank = 32;
  H5F_fspace_strategy_t space_strategy = H5F_FSPACE_STRATEGY_FSM_AGGR;
  bool persists_free_space = false;
  hsize_t free_space_threshold = 1;
  hsize_t page_size = 4096;
  /// For each index of shared messages, the kinds that it takes and their least size.
  std::vector<std::array<unsigned, 2>> shared_indexes;
  Phases shared_phases{50, 40};
  bool operator==(const FileCreationList&) const = default;
};

struct Mapping {
  std::string file;
  std::string dataset;
  Space in_source;
  Space in_virtual;
  bool operator==(const Mapping&) const = default;
};

struct Segment {
  std::string file;
  std::uint64_t offset;
  std::uint64_t size;
  bool operator==(const Segment&) const = default;
};

struct DatasetCreationList : ObjectCreationList {
  H5D_layout_t layout = H5D_CONTIGUOUS;
  Shape chunk;
  unsigned chunk_options = 0;
  std::shared_ptr<const OwnedElement> fill;
  bool is_fill_undefined = false;
  H5D_fill_time_t fill_time = H5D_FILL_TIME_IFSET;
  H5D_alloc_time_t allocation = H5D_ALLOC_TIME_DEFAULT;
  bool expects_no_attributes = false;
  std::vector<Segment> segments;
  std::vector<Mapping> mappings;
  bool operator==(const DatasetCreationList&) const = default;
};

/// A C struct that is only ever stored and reported.
template <class Struct>
struct Verbatim {
  Struct value;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is copied with its padding.
  bool operator==(const Verbatim& other) const { return std::memcmp(&value, &other.value, sizeof value) == 0; }
};

H5AC_cache_config_t default_metadata_cache();

struct ChunkCache {
  std::size_t slots;
  std::size_t size;
  double preemption;

  /// With `defaults` in place of the values that ask for them.
  ChunkCache over(const ChunkCache& defaults) const;
  bool operator==(const ChunkCache&) const = default;
};

inline ChunkCache default_chunk_cache() { return {abi.cache_slots, abi.cache_size, 0.75}; }

struct FileAccessList : List {
  hid_t driver = H5FD_SEC2_id_g;
  /// Set for a driver that the program registered.
  std::shared_ptr<const DriverInfo> own_driver;
  std::size_t core_increment = 0;
  bool core_has_backing = false;
  std::shared_ptr<const FileImage> image;
  std::shared_ptr<const ImageCallbacks> image_callbacks;

  H5F_close_degree_t close_degree = H5F_CLOSE_DEFAULT;
  std::array<H5F_libver_t, 2> formats{abi.default_oldest_format, abi.latest_format};
  /// Whether to lock, and whether to carry on where there are no locks.
  std::array<bool, 2> locking{true, true};
  ChunkCache chunk_cache = default_chunk_cache();
  /// The least size that is aligned, and the alignment.
  std::array<hsize_t, 2> alignment{1, 1};

  std::array<std::size_t, 3> direct{4096, 4096, 16 << 20};
  Verbatim<H5AC_cache_config_t> metadata_cache{default_metadata_cache()};
  hsize_t metadata_block_size = 2048;
  hsize_t small_data_block_size = 2048;
  std::size_t sieve_size = 64 << 10;
  std::size_t page_buffer_size = 0;
  std::array<unsigned, 2> page_buffer_shares{};
  bool tracks_core_writes = false;
  std::size_t core_page_size = 512 << 10;
  unsigned linked_file_cache_size = 0;
  unsigned collects_references = 0;
  unsigned read_attempts = 1;
  bool evicts_on_close = false;
  bool operator==(const FileAccessList&) const = default;
};

struct FileMountList : List {};

struct LinkAccessList : List {
  std::size_t most_links = 16;
  std::string external_link_prefix;
  unsigned external_link_flags = H5F_ACC_DEFAULT;
  std::shared_ptr<const FileAccessList> external_link_access;
  bool operator==(const LinkAccessList&) const = default;
};

struct GroupAccessList : LinkAccessList {};
struct DatatypeAccessList : LinkAccessList {};
struct AttributeAccessList : LinkAccessList {};

struct DatasetAccessList : LinkAccessList {
  ChunkCache chunk_cache{H5D_CHUNK_CACHE_NSLOTS_DEFAULT, H5D_CHUNK_CACHE_NBYTES_DEFAULT, H5D_CHUNK_CACHE_W0_DEFAULT};
  std::string external_prefix;
  std::string virtual_prefix;
  H5D_vds_view_t virtual_view = H5D_VDS_LAST_AVAILABLE;
  hsize_t virtual_gap = 0;
  bool operator==(const DatasetAccessList&) const = default;
};

struct TransferList : List {
  CAllocator allocator;
  H5Z_EDC_t checks_errors = H5Z_ENABLE_EDC;
  std::array<double, 3> split_ratios{0.1, 0.5, 0.9};
  std::size_t buffer_size = 1 << 20;
  std::array<void*, 2> buffers{};
  std::size_t vector_size = 1024;
  bool preserves = false;
  bool operator==(const TransferList&) const = default;
};

struct StringCreationList : List {
  H5T_cset_t charset = H5T_CSET_ASCII;
  bool operator==(const StringCreationList&) const = default;
};

struct AttributeCreationList : StringCreationList {};

struct LinkCreationList : StringCreationList {
  bool creates_groups = false;
  bool operator==(const LinkCreationList&) const = default;
};

struct ObjectCopyList : List {
  unsigned flags = 0;
  bool operator==(const ObjectCopyList&) const = default;
};

std::shared_ptr<List> any_list(hid_t id);
/// A new ID for a copy.
hid_t add_list(const List& list);

/// The list behind an ID, which must be of the class `L` or one derived from it.
template <class L>
std::shared_ptr<L> list_of(hid_t id) {
  auto list = std::dynamic_pointer_cast<L>(any_list(id));
  require(list != nullptr, "the property list is of the wrong class");
  return list;
}

/// The same, for reading, where `H5P_DEFAULT` will do.
template <class L>
std::shared_ptr<const L> list_or_default(hid_t id) {
  static const L& defaults = *new L;
  if (id == H5P_DEFAULT) return {std::shared_ptr<void>(), &defaults};
  return list_of<L>(id);
}

/// The whole of a setter.
template <class L, class Value>
herr_t set_property(hid_t id, Value L::* property, const std::type_identity_t<Value>& value,
                    const std::source_location& where = std::source_location::current()) {
  return api([&] { (*list_of<L>(id)).*property = value; }, where);
}

/// The whole of a getter.
template <class L, class Value, class Out>
herr_t get_property(hid_t id, Value L::* property, Out* out,
                    const std::source_location& where = std::source_location::current()) {
  return api([&] { set_if_wanted(out, (*list_or_default<L>(id)).*property); }, where);
}

template <class L, class Value>
herr_t get_property(hid_t id, std::array<Value, 2> L::* property, Value* first, Value* second,
                    const std::source_location& where = std::source_location::current()) {
  return api(
      [&] {
        const std::array<Value, 2> both = (*list_or_default<L>(id)).*property;
        set_if_wanted(first, both[0]);
        set_if_wanted(second, both[1]);
      },
      where);
}

}  // namespace pentad::hdf5
