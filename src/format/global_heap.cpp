#include "format/global_heap.hpp"

#include <algorithm>

namespace pentad::format {
namespace {

std::uint64_t decode_size_and_padding(Cursor& in) {
  const std::uint64_t size = in.length();
  in.skip(heap_header_size(in.widths()) - 8 - in.widths().length);
  return size;
}

void encode_size_and_padding(Encoder& out, std::uint64_t size) {
  out.length(size);
  out.zeros(heap_header_size(out.widths()) - 8 - out.widths().length);
}

}  // namespace

std::uint64_t decode_collection_size(Cursor in) {
  in.expect_signature("GCOL");
  in.version(1, 1);
  in.skip(3);
  return decode_size_and_padding(in);
}

std::vector<Bytes> decode_collection(Cursor in) {
  const std::size_t header_size = heap_header_size(in.widths());
  in.skip(header_size);
  std::vector<Bytes> objects(1);
  while (in.remaining() >= header_size) {
    const std::size_t index = in.u16();
    in.skip(6);
    const std::uint64_t size = decode_size_and_padding(in);
    if (index == 0) break;
    const Bytes object = in.bytes(size);
    if (index == objects.size()) {
      objects.push_back(object);
    } else {
      objects.resize(std::max(objects.size(), index + 1));
      objects[index] = object;
    }
    in.skip(std::min(round_up(size, 8) - size, in.remaining()));
  }
  return objects;
}

void encode_collection_header(Encoder& out, std::uint64_t size) {
  out.text("GCOL");
  out.u32(1);
  encode_size_and_padding(out, size);
}

void encode_heap_object_header(Encoder& out, std::size_t index, std::uint64_t size) {
  out.u64(index);  // The reference count after it stays zero, as libhdf5 leaves it.
  encode_size_and_padding(out, size);
}

}  // namespace pentad::format
