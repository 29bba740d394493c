#include "format/dataspace_message.hpp"

namespace pentad::format {
namespace {

constexpr unsigned has_maximum = 0x01;
enum Kind : std::uint8_t { scalar, simple, null };

}  // namespace

Dataspace decode_dataspace(Cursor in) {
  const unsigned version = in.version(1, 2);
  const std::size_t rank = in.u8();
  const unsigned flags = in.u8();
  if (rank > max_rank) in.corrupt("it has {} axes", rank);
  if (version == 1) {
    in.skip(5);
  } else if (const unsigned kind = in.u8(); kind > Kind::null || (kind != Kind::simple && rank > 0)) {
    in.corrupt("kind {} cannot have {} axes", kind, rank);
  } else if (kind == Kind::null) {
    return Dataspace::null();
  }

  Dataspace space;
  for (std::size_t axis = 0; axis < rank; ++axis) space.shape.push_back(in.length());
  for (const std::uint64_t extent : space.shape) {
    space.max_shape.push_back((flags & has_maximum) != 0 ? in.uint_or_all_ones(in.widths().length) : extent);
    if (extent > space.max_shape.back() || extent == unlimited) in.corrupt("an axis exceeds its maximum");
  }
  return space;
}

void encode(Encoder& out, const Dataspace& space) {
  const std::size_t rank = space.is_null ? 0 : space.shape.rank();
  out.u8(2);
  out.u8(rank);
  out.u8(rank > 0 ? has_maximum : 0);
  out.u8(space.is_null ? Kind::null : rank == 0 ? Kind::scalar : Kind::simple);
  for (std::size_t axis = 0; axis < rank; ++axis) out.length(space.shape[axis]);
  for (std::size_t axis = 0; axis < rank; ++axis) out.uint_or_all_ones(space.max_shape[axis], out.widths().length);
}

}  // namespace pentad::format
