#include "format/filter_message.hpp"

namespace pentad::format {
namespace {

/// One for each bit of a chunk's filter mask.
constexpr std::size_t most_filters = 32;
/// Version 2 records no name for the filters below this ID, which belong to the format.
constexpr unsigned first_named_id = 256;
constexpr unsigned optional_flag = 0x01;

}  // namespace

std::vector<Filter> decode_filters(Cursor in) {
  const bool padded = in.version(1, 2) == 1;
  std::vector<Filter> filters(in.u8());
  if (filters.size() > most_filters) in.corrupt("it lists {} filters", filters.size());
  if (padded) in.skip(6);
  for (Filter& filter : filters) {
    filter.id = in.u16();
    const std::size_t name_size = padded || filter.id >= first_named_id ? in.u16() : 0;
    filter.optional = (in.u16() & optional_flag) != 0;
    filter.parameters.resize(in.u16());
    filter.name = in.padded_string(name_size);
    for (std::uint32_t& parameter : filter.parameters) parameter = in.u32();
    if (padded && filter.parameters.size() % 2 != 0) in.skip(4);
  }
  return filters;
}

void encode(Encoder& out, std::span<const Filter> filters) {
  if (filters.size() > most_filters) fail(Errc::out_of_range, "a dataset can have {} filters at most", most_filters);
  out.u8(2);
  out.u8(filters.size());
  for (const Filter& filter : filters) {
    const bool named = filter.id >= first_named_id && !filter.name.empty();
    out.u16(filter.id);
    if (filter.id >= first_named_id) out.u16(named ? filter.name.size() + 1 : 0);
    out.u16(filter.optional ? optional_flag : 0);
    out.u16(filter.parameters.size());
    if (named) out.c_string(filter.name);
    for (const std::uint32_t parameter : filter.parameters) out.u32(parameter);
  }
}

}  // namespace pentad::format
