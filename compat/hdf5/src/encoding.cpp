// Datatypes and dataspaces as bytes: a short header, and then the file format's own messages.

#include <limits>

#include "format/dataspace_message.hpp"
#include "format/datatype_message.hpp"
#include "format/object_header.hpp"
#include "format/selection_encoding.hpp"
#include "space.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

constexpr unsigned type_version = 0;
constexpr unsigned space_version = 1;
/// For the calls that give no size, and so ask for the bytes to be trusted.
constexpr std::size_t unknown_size = std::numeric_limits<std::int32_t>::max();

void deliver(const Encoder& encoded, void* bytes, std::size_t* size) {
  if (bytes != nullptr && given(size) >= encoded.size()) copy_bytes(encoded.view(), static_cast<std::byte*>(bytes));
  given(size) = encoded.size();
}

Cursor start_decoding(const void* bytes, std::size_t size, format::MessageType type, unsigned version) {
  Cursor in({&given(static_cast<const std::byte*>(bytes)), size}, Widths{}, "encoded description");
  require(in.u8() == static_cast<unsigned>(type) && in.u8() == version, "the bytes are not such an encoding");
  return in;
}

}  // namespace

extern "C" {

herr_t H5Tencode(hid_t type, void* bytes, size_t* size) {
  return api([&] {
    Encoder out(Widths{});
    out.u8(static_cast<unsigned>(format::MessageType::datatype));
    out.u8(type_version);
    format::encode(out, stored_form(datatype_of(type), Widths{}.offset));
    deliver(out, bytes, size);
  });
}

hid_t H5Tdecode2(const void* bytes, size_t size) {
  return api([&] {
    return add_type(
        memory_form(format::decode_datatype(start_decoding(bytes, size, format::MessageType::datatype, type_version))));
  });
}

hid_t H5Tdecode1(const void* bytes) { return H5Tdecode2(bytes, unknown_size); }

herr_t H5Sencode1(hid_t space, void* bytes, size_t* size) {
  return api([&] {
    const auto found = space_of(space);
    Encoder extent(Widths{});
    encode(extent,
           found->is_null() ? format::Dataspace::null() : format::Dataspace{found->shape(), found->max_shape()});
    Encoder out(Widths{});
    out.u8(static_cast<unsigned>(format::MessageType::dataspace));
    out.u8(space_version);
    out.u8(Widths{}.length);
    out.u32(extent.size());
    out.bytes(extent.view());
    format::encode(out, found->selection(), Format::v1_8);
    deliver(out, bytes, size);
  });
}

herr_t H5Sencode2(hid_t space, void* bytes, size_t* size, hid_t /*file_access*/) {
  return H5Sencode1(space, bytes, size);
}

hid_t H5Sdecode(const void* bytes) {
  return api([&] {
    Cursor in = start_decoding(bytes, unknown_size, format::MessageType::dataspace, space_version);
    require(in.u8() == Widths{}.length, "the encoding has lengths of an unusual width");
    const format::Dataspace extent = format::decode_dataspace({in.bytes(in.u32()), Widths{}, "encoded dataspace"});
    Space space = extent.is_null ? Space::null() : Space(extent.shape, extent.max_shape);
    space.select(format::decode_selection(in));
    return add_space(std::move(space));
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
