// What the real-use rows and the sweep need of a library. Each program links one implementation, so that nothing else
// differs between two programs. Failures throw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

using Extents = std::vector<std::uint64_t>;

inline std::uint64_t product(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies());
}

/// `event` is a packed `{f64 time; i32 id}`, and `event_time` its first member alone. `text` has any length.
enum class Type : std::uint8_t { u8, i16, u16, i32, u32, i64, f32, f64, event, event_time, text };

std::size_t size_of(Type type);

/// As `H5Pset_filter` takes it.
struct Filter {
  std::uint16_t id;
  std::vector<std::uint32_t> parameters;
};

enum FilterId : std::uint16_t {
  deflate = 1,
  shuffle = 2,
  fletcher32 = 3,
  szip = 4,
  scale_offset = 6,
  lzf = 32000,
  blosc = 32001,
  lz4 = 32004,
  bitshuffle = 32008,
  zstd = 32015,
};

struct Layout {
  Type type;
  Extents shape;
  /// Empty for contiguous storage.
  Extents chunks;
  std::vector<Filter> filters;
  /// Whether the first axis is unlimited.
  bool grows = false;
  bool is_big_endian = false;
};

/// The elements of one call: a box with any steps, or else points.
struct Pick {
  Extents start;
  Extents count;
  /// Empty for ones.
  Extents step;
  /// As many numbers for each point as the dataset has axes.
  Extents points;
  /// Whether the points are selected one by one, as a union of blocks.
  bool as_blocks = false;

  std::uint64_t elements(std::size_t rank) const { return points.empty() ? product(count) : points.size() / rank; }
};

/// Where a virtual dataset takes a box from: all of the dataset `data` in a file.
struct Source {
  std::string file;
  Pick into;
};

/// Room for a result, got in the way that the library's users get it.
std::shared_ptr<std::byte> new_array(std::size_t size);

class Dataset {
 public:
  struct State;
  explicit Dataset(std::shared_ptr<State> state) : state_(std::move(state)) {}

  Extents shape() const;
  void read(Type type, std::byte* out, const Pick& pick) const;
  void read_text(const Pick& pick, const std::function<void(std::string_view)>& visit) const;
  void write(Type type, const void* data, const Pick& pick) const;
  void write_text(std::span<const std::string> words, const Pick& pick) const;
  /// `pick` is a box just past the end of the first axis.
  void append(Type type, const void* data, const Pick& pick) const;

 private:
  std::shared_ptr<State> state_;
};

/// It closes once it and its datasets are gone.
class File {
 public:
  enum class Mode : std::uint8_t { read, edit, create };

  /// With `large_cache`, libhdf5 gets the chunk cache that a user who knew the workload would give it.
  File(const std::string& path, Mode mode, bool large_cache = false);

  Dataset create(const std::string& name, const Layout& layout) const;
  void create_virtual(const std::string& name, const Layout& layout, std::span<const Source> sources) const;
  Dataset open(const std::string& name) const;
  /// In the order of their names.
  void list(const std::function<void(std::string_view)>& visit) const;
  void add_attribute(const std::string& dataset, const std::string& name, double value) const;
  double attribute(const std::string& dataset, const std::string& name) const;
  void flush() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace bench
