#include <cstring>

#include "base/arithmetic.hpp"
#include "numbers.hpp"

namespace pentad::netcdf::c {
namespace {

/// The arguments of one call. Without `count` it reaches to the end of each dimension, unless it is for one element.
struct Request {
  const size_t* start = nullptr;
  const size_t* count = nullptr;
  const ptrdiff_t* stride = nullptr;
  const ptrdiff_t* map = nullptr;
  enum : std::uint8_t { block, everything, element } form = block;
};

/// A request that has been checked against its variable.
class Transfer {
 public:
  Transfer(const Place& place, int varid, const Request& request, nc_type held, bool writes)
      : variable_(place.variable(varid)),
        stored_(*variable_.netcdf_type()),
        held_(*place.group.type(memory_type(*place.opening, stored_.id, held))),
        is_classic_(place.is_classic()) {
    if (writes) require(place.opening->file.is_writable(), NC_EPERM);
    place.opening->begin_data_access();
    const Shape lengths = variable_.shape();
    const Shape limits = writes ? variable_.max_shape() : lengths;
    require(request.start != nullptr || request.form == Request::everything || lengths.empty(), NC_EINVALCOORDS);
    for (std::size_t axis = 0; axis < lengths.rank(); ++axis) add_axis(request, axis, lengths[axis], limits[axis]);
    count_ = counts_.elements();
    if (request.map != nullptr) {
      require(stored_.kind == TypeKind::atomic, NC_EMAPTYPE);
      map_ = request.map;
    }
  }

  int read(void* data) const {
    if (count_ == 0) return NC_NOERR;
    require(data != nullptr);
    if (map_ == nullptr) return read_dense(data);
    Buffer dense = room_for(held_);
    const int status = read_dense(dense.data());
    for_each_mapped([&](std::size_t from, std::ptrdiff_t to) {
      std::memcpy(static_cast<std::byte*>(data) + to, dense.data() + from, held_.size);
    });
    return status;
  }

  int write(const void* data) const {
    if (count_ == 0) return NC_NOERR;
    require(data != nullptr);
    if (map_ == nullptr) return write_dense(data);
    Buffer dense = room_for(held_);
    for_each_mapped([&](std::size_t to, std::ptrdiff_t from) {
      std::memcpy(dense.data() + to, static_cast<const std::byte*>(data) + from, held_.size);
    });
    return write_dense(dense.data());
  }

 private:
  void add_axis(const Request& request, std::size_t axis, std::uint64_t length, std::uint64_t limit) {
    const std::ptrdiff_t stride = request.stride != nullptr ? request.stride[axis] : 1;
    require(stride > 0 && stride <= INT_MAX, NC_ESTRIDE);
    const auto step = static_cast<std::uint64_t>(stride);
    const std::uint64_t start = request.start != nullptr ? request.start[axis] : 0;
    limit = std::min<std::uint64_t>(limit, INT64_MAX);
    require(start <= limit, NC_EINVALCOORDS);
    const std::uint64_t count = request.count != nullptr           ? request.count[axis]
                                : request.form == Request::element ? 1
                                                                   : divide_up(length - std::min(length, start), step);
    require(start < limit || count == 0, is_classic_ ? NC_EEDGE : NC_EINVALCOORDS);
    require(count <= divide_up(limit - start, step), NC_EEDGE);
    slices_.push_back({start, count == 0 ? start : start + (count - 1) * step + 1, step});
    counts_.push_back(count);
  }

  Selection selection() const { return Selection(std::span<const Slice>(slices_)); }
  Buffer room_for(const Type& type) const { return Buffer(checked_multiply(count_, type.size, Errc::out_of_range)); }

  int read_dense(void* data) const {
    const auto read_as = [&](const Type& type, void* out) {
      variable_.read_into(Target{.type = type.memory, .data = out, .shape = counts_, .misfit = Misfit::clamp},
                          selection());
      return NC_NOERR;
    };
    if (always_fits(stored_.id, held_.id)) return read_as(held_, data);
    Buffer raw = room_for(stored_);
    read_as(stored_, raw.data());
    return cast_numbers(stored_.id, raw.data(), held_.id, data, count_);
  }

  int write_dense(const void* data) const {
    const auto write_as = [&](const Type& type, const void* in) {
      variable_.write(Source{.type = type.memory, .data = in, .shape = counts_, .misfit = Misfit::clamp}, selection());
      return NC_NOERR;
    };
    if (always_fits(held_.id, stored_.id)) return write_as(held_, data);
    Buffer raw = room_for(stored_);
    const int status = cast_numbers(held_.id, data, stored_.id, raw.data(), count_);
    write_as(stored_, raw.data());
    return status;
  }

  /// Gives each element's place in row-major order and under the map, in bytes.
  template <class Visit>
  void for_each_mapped(const Visit& visit) const {
    Shape index = Shape::filled(counts_.rank(), 0);
    std::ptrdiff_t mapped = 0;
    for (std::size_t element = 0; element < count_; ++element) {
      visit(element * held_.size, mapped * static_cast<std::ptrdiff_t>(held_.size));
      for (std::size_t axis = counts_.rank(); axis-- > 0;) {
        mapped += map_[axis];
        if (++index[axis] < counts_[axis]) break;
        mapped -= map_[axis] * static_cast<std::ptrdiff_t>(std::exchange(index[axis], 0));
      }
    }
  }

  const Variable variable_;
  // The file keeps complete types for as long as it lasts.
  const Type& stored_;
  const Type& held_;
  const bool is_classic_;
  SmallVector<Slice, 4> slices_;
  Shape counts_;
  std::uint64_t count_ = 0;
  const std::ptrdiff_t* map_ = nullptr;
};

[[gnu::noinline]] int get(int ncid, int varid, const Request& request, void* data, nc_type held) {
  return call(ncid, [&](const Place& place) { return Transfer(place, varid, request, held, false).read(data); });
}

[[gnu::noinline]] int put(int ncid, int varid, const Request& request, const void* data, nc_type held) {
  return call(ncid, [&](const Place& place) {
    const int status = Transfer(place, varid, request, held, true).write(data);
    place.opening->end_change();
    return status;
  });
}

}  // namespace

extern "C" {

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion)
#define DEFINE_ACCESS(name, move, suffix, Element, held)                                                      \
  int name##suffix(int ncid, int varid, Element* data) {                                                      \
    return move(ncid, varid, {.form = Request::everything}, data, held);                                      \
  }                                                                                                           \
  int name##1##suffix(int ncid, int varid, const size_t* index, Element* data) {                              \
    return move(ncid, varid, {.start = index, .form = Request::element}, data, held);                         \
  }                                                                                                           \
  int name##a##suffix(int ncid, int varid, const size_t* start, const size_t* count, Element* data) {         \
    return move(ncid, varid, {start, count}, data, held);                                                     \
  }                                                                                                           \
  int name##s##suffix(int ncid, int varid, const size_t* start, const size_t* count, const ptrdiff_t* stride, \
                      Element* data) {                                                                        \
    return move(ncid, varid, {start, count, stride}, data, held);                                             \
  }                                                                                                           \
  int name##m##suffix(int ncid, int varid, const size_t* start, const size_t* count, const ptrdiff_t* stride, \
                      const ptrdiff_t* map, Element* data) {                                                  \
    return move(ncid, varid, {start, count, stride, map}, data, held);                                        \
  }
#define DEFINE(suffix, Out, In, held)               \
  DEFINE_ACCESS(nc_get_var, get, suffix, Out, held) \
  DEFINE_ACCESS(nc_put_var, put, suffix, In, held)
PENTAD_NC_FORMS(DEFINE)
// NOLINTEND(bugprone-macro-parentheses,bugprone-multi-level-implicit-pointer-conversion)

}  // extern "C"
}  // namespace pentad::netcdf::c
