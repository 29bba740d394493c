// Writes a file with every kind of object, for test_samples.py: write_samples PATH 1.8|1.10 USER_BLOCK
#include <array>
#include <complex>
#include <cstdio>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "pentad/pentad.hpp"

namespace {

enum class Phase : std::int16_t { solid = -1, liquid = 300 };

struct Record {
  std::int8_t id;
  std::array<float, 2> place;
  Phase phase;
  std::string label;
};

}  // namespace

template <>
struct pentad::Describe<Phase> {
  static Datatype type() { return enumeration<Phase>({{"solid", Phase::solid}, {"liquid", Phase::liquid}}); }
};

template <>
struct pentad::Describe<Record> {
  static Datatype type() {
    return compound<Record>(
        {{"id", &Record::id}, {"place", &Record::place}, {"phase", &Record::phase}, {"label", &Record::label}});
  }
};

namespace pentad {
namespace {

/// Stores the value both as a dataset and as an attribute.
void write_both(const Group& group, const std::string& name, const Input& value, const Datatype& type) {
  group.write(name, value, {.type = type});
  group.set_attribute(name, value, type);
}

void write_types(const Group& group) {
  const auto write = [&](const std::string& name, const Input& value) {
    write_both(group, name, value, value.get().type);
  };
  const std::vector small{0, 1, 100};
  for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
    for (const std::size_t size : {1, 2, 4, 8}) {
      const auto name = [&](char kind) {
        return std::string{order == ByteOrder::big ? '>' : '<', kind, static_cast<char>('0' + size)};
      };
      write_both(group, name('i'), small, Datatype::integer(size, true, order));
      write_both(group, name('u'), small, Datatype::integer(size, false, order));
      if (size > 1) write_both(group, name('f'), small, Datatype::floating(size, order));
    }
  }
  write_both(group, "long double", small, Datatype::long_double());
  write_both(group, "24 bits", small, {4, IntegerType{{.offset = 3, .precision = 24}, true}});
  write_both(group, "bitfield", small, {2, BitfieldType{{.precision = 16}}});
  write_both(group, "fixed text", std::vector<std::string>{"ab", ""}, Datatype::fixed_string(5));
  write_both(group, "arrays", std::array<std::array<int, 2>, 1>{{{1, 2}}}, Datatype::array(type_of<int>(), {2}));
  write("opaque", Source{{3, OpaqueType{"three bytes"}}, "abc"});
  write("bool", std::array{true, false});
  write("complex", std::vector{std::complex(1.0F, -2.0F)});
  write("enum", std::vector{Phase::liquid, Phase::solid});
  write("text ✓", std::vector<std::string>{"αβ", "", std::string(70'000, 'x')});
  write("ragged", std::vector<std::vector<short>>{{1, 2}, {}, {3}});
  write("records", std::vector<Record>{{1, {2, 3}, Phase::liquid, "four"}});
}

void write_layouts(const Group& group) {
  Array<int> ramp({60, 50});
  std::iota(ramp.begin(), ramp.end(), 0);
  const auto write = [&](const char* name, const DatasetOptions& options) { group.write(name, ramp, options); };
  write("contiguous", {});
  write("compact", {.compact = true});
  write("one chunk", {.chunks = {60, 50}, .filters = {deflate()}});
  write("tiny chunks", {.chunks = {1, 1}});
  write("one unlimited", {.max_shape = {60, unlimited}, .chunks = {1, 2}, .filters = {deflate()}});
  write("two unlimited", {.max_shape = {unlimited, unlimited}, .chunks = {2, 1}});
  write("chosen chunks", {.max_shape = {unlimited, 50}});
  write("named type", {.named_type = group.create_named_type("/type", type_of<short>())});
  for (const Filter& filter : {deflate(9), shuffle(), fletcher32(), szip(), nbit(), scale_offset(), lzf(), lz4(),
                               zstd(), bzip2(), blosc(), bitshuffle()}) {
    write(std::string("filter ").append(std::to_string(filter.id)).c_str(), {.chunks = {32, 32}, .filters = {filter}});
  }
  const Dataset raw = group.create_dataset<int>("raw chunk", {60, 50}, {.chunks = {60, 50}, .filters = {deflate()}});
  raw.write_raw_chunk({0, 0}, std::as_bytes(std::span(ramp.data(), ramp.size())), 1);
}

void write_file(const File& file) {
  write_types(file.create_group("types"));
  write_layouts(file.create_group("ramps"));
  file.create_dataset<float>("filled", {4}, {.fill = 2.5}).write(7, {1});
  file.create_dataset<float>("filled chunks", {4}, {.chunks = {2}, .fill = 2.5}).write(7, {1});
  file.create_dataset<float>("unwritten", {2});
  file.create_dataset<float>("empty", {0, 3});
  file.create_dataset<float>("null", {}, {.null = true}).set_null_attribute("null", type_of<int>());
  file.set_attribute("large", std::vector(50'000, 1.0));
  file.link_soft("soft", "/filled");
  file.link_hard("hard", file.object("filled"));
  file.link_external("external", "other.h5", "/value");
  for (const bool track_order : {false, true}) {
    const Group group = file.create_group(track_order ? "ordered" : "many", {.track_order = track_order});
    for (int i = 400; i-- > 0;) {
      group.write(std::to_string(i), i);
      group.set_attribute(std::to_string(i), i);
    }
  }
  file.close();
}

}  // namespace
}  // namespace pentad

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const pentad::Format format = arguments.at(2) == "1.8" ? pentad::Format::v1_8 : pentad::Format::v1_10;
  pentad::write_file(pentad::File(arguments.at(1), pentad::Mode::create,
                                  {.format = format, .user_block = std::stoul(arguments.at(3))}));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
