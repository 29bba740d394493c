// The benchmark's library interface on the HDF5 C API.

#include <hdf5.h>
#include <lzf.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "library.hpp"

namespace bench {
namespace {

/// Every HDF5 call fails with a negative number, after printing why.
template <class Result>
Result ok(Result result) {
  if (result < 0) throw std::runtime_error("an HDF5 call failed");
  return result;
}

class Id {
 public:
  explicit Id(hid_t id) : id_(ok(id)) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  ~Id() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

hid_t make_event(bool with_id) {
  const hid_t type = H5Tcreate(H5T_COMPOUND, size_of(with_id ? Type::event : Type::event_time));
  ok(H5Tinsert(type, "time", 0, H5T_NATIVE_DOUBLE));
  if (with_id) ok(H5Tinsert(type, "id", sizeof(double), H5T_NATIVE_INT32));
  return type;
}

hid_t make_text() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  ok(H5Tset_size(type, H5T_VARIABLE));
  ok(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

hid_t type_id(Type type) {
  static const std::vector<hid_t> ids = {H5T_NATIVE_UINT8,  H5T_NATIVE_INT16,  H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
                                         H5T_NATIVE_UINT32, H5T_NATIVE_INT64,  H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE,
                                         make_event(true),  make_event(false), make_text()};
  return ids[static_cast<std::size_t>(type)];
}

/// libhdf5 has no LZF of its own. The third parameter is the size of a chunk.
std::size_t run_lzf(unsigned flags, std::size_t /*count*/, const unsigned* parameters, std::size_t size,
                    std::size_t* room, void** chunk) {
  const bool decodes = (flags & H5Z_FLAG_REVERSE) != 0;
  const unsigned most = decodes ? parameters[2] : static_cast<unsigned>(size);
  void* out = std::malloc(most);
  const unsigned made = (decodes ? lzf_decompress : lzf_compress)(*chunk, static_cast<unsigned>(size), out, most);
  if (made > 0) {
    std::swap(*chunk, out);
    *room = most;
  }
  std::free(out);
  return made;
}

const hsize_t* raw(const Extents& extents) {
  return extents.empty() ? nullptr : reinterpret_cast<const hsize_t*>(extents.data());
}

hid_t make_space(const Extents& shape, const Extents& limits = {}) {
  return H5Screate_simple(static_cast<int>(shape.size()), raw(shape), raw(limits));
}

void select(hid_t space, const Pick& pick) {
  const auto rank = static_cast<std::size_t>(H5Sget_simple_extent_ndims(space));
  if (pick.points.empty()) {
    ok(H5Sselect_hyperslab(space, H5S_SELECT_SET, raw(pick.start), raw(pick.step), raw(pick.count), nullptr));
  } else if (!pick.as_blocks) {
    ok(H5Sselect_elements(space, H5S_SELECT_SET, pick.elements(rank), raw(pick.points)));
  } else {
    const Extents ones(rank, 1);
    for (std::size_t at = 0; at < pick.points.size(); at += rank) {
      ok(H5Sselect_hyperslab(space, at == 0 ? H5S_SELECT_SET : H5S_SELECT_OR, raw(pick.points) + at, nullptr, raw(ones),
                             nullptr));
    }
  }
}

/// Memory has the shape of the box, which is libhdf5's fast case.
struct Spaces {
  Spaces(hid_t dataset, const Pick& pick)
      : file(H5Dget_space(dataset)),
        memory(
            make_space(pick.points.empty() ? pick.count : Extents{pick.elements(H5Sget_simple_extent_ndims(file))})) {
    select(file, pick);
  }
  Id file;
  Id memory;
};

hid_t open_file(const std::string& path, File::Mode mode, bool large_cache) {
  static const H5Z_class2_t lzf_class{H5Z_CLASS_T_VERS, lzf, 1, 1, "lzf", nullptr, nullptr, run_lzf};
  [[maybe_unused]] static const herr_t registered = ok(H5Zregister(&lzf_class));
  const Id access(H5Pcreate(H5P_FILE_ACCESS));
  if (large_cache) ok(H5Pset_cache(access, 0, 200'003, std::size_t{1} << 30, 0.75));
  if (mode == File::Mode::create) return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access);
  return H5Fopen(path.c_str(), mode == File::Mode::edit ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access);
}

}  // namespace

struct Dataset::State : Id {
  using Id::Id;
};
struct File::State : Id {
  using Id::Id;
};

std::shared_ptr<std::byte> new_array(std::size_t size) {
  return {static_cast<std::byte*>(std::malloc(size)), std::free};
}

Extents Dataset::shape() const {
  const Id space(H5Dget_space(*state_));
  Extents shape(H5Sget_simple_extent_ndims(space));
  ok(H5Sget_simple_extent_dims(space, reinterpret_cast<hsize_t*>(shape.data()), nullptr));
  return shape;
}

void Dataset::read(Type type, std::byte* out, const Pick& pick) const {
  const Spaces spaces(*state_, pick);
  ok(H5Dread(*state_, type_id(type), spaces.memory, spaces.file, H5P_DEFAULT, out));
}

void Dataset::read_text(const Pick& pick, const std::function<void(std::string_view)>& visit) const {
  std::vector<char*> words(product(pick.count));
  read(Type::text, reinterpret_cast<std::byte*>(words.data()), pick);
  for (char* word : words) {
    visit(word);
    std::free(word);
  }
}

void Dataset::write(Type type, const void* data, const Pick& pick) const {
  const Spaces spaces(*state_, pick);
  ok(H5Dwrite(*state_, type_id(type), spaces.memory, spaces.file, H5P_DEFAULT, data));
}

void Dataset::write_text(std::span<const std::string> words, const Pick& pick) const {
  std::vector<const char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), &std::string::c_str);
  write(Type::text, static_cast<const void*>(pointers.data()), pick);
}

void Dataset::append(Type type, const void* data, const Pick& pick) const {
  Extents grown = pick.count;
  grown[0] += pick.start[0];
  ok(H5Dset_extent(*state_, raw(grown)));
  write(type, data, pick);
}

File::File(const std::string& path, Mode mode, bool large_cache)
    : state_(std::make_shared<State>(open_file(path, mode, large_cache))) {}

Dataset File::create(const std::string& name, const Layout& layout) const {
  Extents limits = layout.shape;
  if (layout.grows) limits[0] = H5S_UNLIMITED;
  const Id space(make_space(layout.shape, limits));
  const Id type(H5Tcopy(type_id(layout.type)));
  if (layout.is_big_endian) ok(H5Tset_order(type, H5T_ORDER_BE));
  const Id options(H5Pcreate(H5P_DATASET_CREATE));
  if (!layout.chunks.empty()) ok(H5Pset_chunk(options, static_cast<int>(layout.chunks.size()), raw(layout.chunks)));
  for (Filter filter : layout.filters) {
    if (filter.id == lzf) {
      filter.parameters = {4, LZF_VERSION, static_cast<std::uint32_t>(product(layout.chunks) * size_of(layout.type))};
    }
    ok(H5Pset_filter(options, filter.id, H5Z_FLAG_OPTIONAL, filter.parameters.size(), filter.parameters.data()));
  }
  return Dataset(std::make_shared<Dataset::State>(
      H5Dcreate2(*state_, name.c_str(), type, space, H5P_DEFAULT, options, H5P_DEFAULT)));
}

void File::create_virtual(const std::string& name, const Layout& layout, std::span<const Source> sources) const {
  const Id space(make_space(layout.shape));
  const Id options(H5Pcreate(H5P_DATASET_CREATE));
  for (const Source& source : sources) {
    select(space, source.into);
    ok(H5Pset_virtual(options, space, source.file.c_str(), "data", Id(make_space(source.into.count))));
  }
  const Id dataset(H5Dcreate2(*state_, name.c_str(), type_id(layout.type), space, H5P_DEFAULT, options, H5P_DEFAULT));
}

Dataset File::open(const std::string& name) const {
  return Dataset(std::make_shared<Dataset::State>(H5Dopen2(*state_, name.c_str(), H5P_DEFAULT)));
}

void File::list(const std::function<void(std::string_view)>& visit) const {
  auto take = visit;
  const auto pass_on = [](hid_t, const char* name, const H5L_info_t*, void* taker) {
    (*static_cast<decltype(take)*>(taker))(name);
    return 0;
  };
  ok(H5Literate(*state_, H5_INDEX_NAME, H5_ITER_INC, nullptr, pass_on, &take));
}

void File::add_attribute(const std::string& dataset, const std::string& name, double value) const {
  const Id attribute(H5Acreate_by_name(*state_, dataset.c_str(), name.c_str(), H5T_NATIVE_DOUBLE,
                                       Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  ok(H5Awrite(attribute, H5T_NATIVE_DOUBLE, &value));
}

double File::attribute(const std::string& dataset, const std::string& name) const {
  double value = 0;
  ok(H5Aread(Id(H5Aopen_by_name(*state_, dataset.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT)), H5T_NATIVE_DOUBLE,
             &value));
  return value;
}

void File::flush() const { ok(H5Fflush(*state_, H5F_SCOPE_LOCAL)); }

}  // namespace bench
