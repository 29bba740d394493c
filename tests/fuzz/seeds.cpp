// Writes the fuzzers' first inputs to FOLDER/file and FOLDER/decoders: seeds FOLDER
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string>

#include "api/mutator.hpp"
#include "format/filter_message.hpp"
#include "format/selection_encoding.hpp"
#include "format/virtual_sources.hpp"
#include "fuzz/decoders.hpp"
#include "pentad/pentad.hpp"

namespace pentad {
namespace {

class Seeds {
 public:
  explicit Seeds(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void add_file(Image image) {
    save("file", image);
    with_root(image, false, [&](const Group& root) { add_messages(root, 2); });
  }

  void add_input(unsigned kind, Bytes body) {
    constexpr char eight_byte_fields = 5;
    save("decoders", std::string{static_cast<char>(kind), eight_byte_fields}.append(as_text(body)));
  }

  /// Adds one chunk of each codec, and returns the file that they come from.
  Image add_chunks() {
    std::vector<int> ramp(256);
    std::iota(ramp.begin(), ramp.end(), 0);
    Image image;
    edit(image, [&](const Group& root) {
      for (const Filter& filter : {deflate(), shuffle(), fletcher32(), szip(), nbit(), scale_offset(), lzf(), lz4(),
                                   zstd(), bzip2(), blosc(), bitshuffle()}) {
        const Datatype type(4, IntegerType{{.precision = 20}, true});
        const Dataset dataset = root.write(std::to_string(filter.id), ramp, {.type = type, .filters = {filter}});
        Encoder filters({});
        format::encode(filters, dataset.filters());
        Encoder out({});
        out.u16(filters.size());
        out.bytes(filters.view());
        out.u16(ramp.size() * type.size() - 1);
        out.bytes(dataset.read_raw_chunk({0}).value().bytes);
        add_input(chunk_input, out.view());
      }
    });
    return image;
  }

  void add_selections() {
    for (const Selection& selection : {Selection(), Selection::points(2, {1, 2, 3, 4}), Selection{{0, Slice::end, 2}},
                                       Selection(Region{{0, 2}, {0, 3}} | Region{{1, 5}, {4, 6}})}) {
      for (const Format version : {Format::v1_8, Format::v1_10}) {
        Encoder out({});
        format::encode(out, selection, version);
        add_input(selection_input, out.view());
      }
    }
    Encoder out({});
    format::encode(out, std::vector<VirtualSource>{{"file", "dataset", {}, {{0, 4}}}});
    add_input(virtual_sources_input, out.view());
  }

 private:
  void add_messages(const Object& object, int depth) {
    const ObjectHeader header(Handles::object(object).file().transaction, object.address());
    for (std::size_t i = 0; i < header.size(); ++i) add_input(static_cast<unsigned>(header[i].type), header[i].body);
    if (depth == 0 || object.kind() != ObjectKind::group) return;
    for (const Link& link : object.as_group().links()) {
      if (link.kind == Link::Kind::hard) add_messages(object.as_group().object(link.name), depth - 1);
    }
  }

  void save(const char* target, const std::string& bytes) const {
    std::filesystem::create_directories(folder_ / target);
    std::ofstream(folder_ / target / std::to_string(lookup3(as_bytes(bytes))), std::ios::binary) << bytes;
  }

  std::filesystem::path folder_;
};

}  // namespace
}  // namespace pentad

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  pentad::Seeds seeds(argv[1]);
  for (const char* name : {"earliest", "latest", "recorded_space"}) {
    pentad::Image image = pentad::sample(name);
    seeds.add_file(image);
    pentad::exercise(image);
    seeds.add_file(image);
  }
  seeds.add_file(seeds.add_chunks());
  seeds.add_selections();
  return 0;
}
