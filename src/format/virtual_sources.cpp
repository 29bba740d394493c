#include "format/virtual_sources.hpp"

#include "format/selection_encoding.hpp"

namespace pentad::format {
namespace {

constexpr unsigned shared_file_flag = 0x01;
constexpr unsigned shared_dataset_flag = 0x02;
constexpr unsigned same_file_flag = 0x04;

/// How much larger than the block its names may be once each entry has its own copy.
constexpr std::size_t most_name_growth = 128;

std::string decode_name(Cursor& in, bool is_shared, std::span<const VirtualSource> earlier,
                        std::string VirtualSource::* name) {
  if (!is_shared) return std::string(in.c_string());
  const std::uint64_t index = in.length();
  if (index >= earlier.size()) in.corrupt("entry {} takes a name from entry {}", earlier.size(), index);
  return earlier[index].*name;
}

}  // namespace

std::vector<VirtualSource> decode_virtual_sources(Cursor in) {
  const std::size_t room_for_names = most_name_growth * in.remaining();
  const unsigned version = in.version(0, 1);
  const std::uint64_t count = in.length();
  std::vector<VirtualSource> sources;
  for (std::size_t names = 0; sources.size() < count;) {
    const unsigned flags = version > 0 ? in.u8() : 0;
    if (flags >= 2 * same_file_flag) in.corrupt("an entry has the unknown flags {:#x}", flags);
    VirtualSource source;
    source.file = (flags & same_file_flag) != 0
                      ? "."
                      : decode_name(in, (flags & shared_file_flag) != 0, sources, &VirtualSource::file);
    source.dataset = decode_name(in, (flags & shared_dataset_flag) != 0, sources, &VirtualSource::dataset);
    names += source.file.size() + source.dataset.size();
    if (names > room_for_names) in.corrupt("its shared names are impossibly long");
    source.in_source = decode_selection(in);
    source.in_virtual = decode_selection(in);
    sources.push_back(std::move(source));
  }
  in.expect_checksum();
  return sources;
}

void encode(Encoder& out, std::span<const VirtualSource> sources) {
  out.u8(0);
  out.length(sources.size());
  for (const VirtualSource& source : sources) {
    out.c_string(source.file);
    out.c_string(source.dataset);
    encode(out, source.in_source, Format::v1_10);
    encode(out, source.in_virtual, Format::v1_10);
  }
  out.checksum();
}

}  // namespace pentad::format
