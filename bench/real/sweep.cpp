// Draws a dataset and a way to use it from a seed. The rows of the draw 7 are `7-write`, which makes the file whole,
// `7-use`, which is timed, `7-all`, which reads all that it left, and `7-describe`.

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <sstream>

#include "job.hpp"

namespace bench {
namespace {

constexpr std::uint64_t most_chunks = 100'000;
constexpr std::uint64_t most_calls = 5000;
/// So that libhdf5 makes the file of any draw within seconds.
constexpr std::uint64_t largest_compressed = 64 << 20;

enum class Use : std::uint8_t { read, write, edit };

std::ostream& operator<<(std::ostream& out, const Extents& extents) {
  for (std::size_t axis = 0; axis < extents.size(); ++axis) out << (axis > 0 ? "x" : "") << extents[axis];
  return out;
}

class Draw {
 public:
  Draw(std::uint64_t seed, std::uint64_t largest) : random_(seed * 0x9e3779b97f4a7c15U) {
    use = choose<Use>({{"read", Use::read}, {"read", Use::read}, {"write", Use::write}, {"edit", Use::edit}});
    draw_types();
    const bool is_chunked = chance(0.75);
    const bool is_compressed = is_chunked && chance(0.6);
    const std::uint64_t bytes = spread(4, is_compressed ? std::min(largest, largest_compressed) : largest);
    const std::uint64_t elements = std::max<std::uint64_t>(bytes / size_of(plan.layout.type), 1);
    plan.layout.shape = box(Extents(1 + random_.below(4), elements), elements);
    words << plan.layout.shape << ' ';
    if (is_chunked) {
      plan.layout.chunks = part(most_chunks, (16 << 20) / size_of(plan.layout.type));
      words << "in chunks of " << plan.layout.chunks << ' ';
    }
    if (is_compressed) draw_filters();
    draw_picks();
    plan.edits = use == Use::edit;
  }

  Use use;
  Writing plan{};
  std::ostringstream words;

 private:
  bool chance(double likelihood) { return random_.fraction() < likelihood; }

  /// Each order of magnitude is as likely as the next.
  std::uint64_t spread(std::uint64_t least, std::uint64_t most) {
    const double range = static_cast<double>(std::max(most, least) + 1) / static_cast<double>(least);
    return static_cast<std::uint64_t>(static_cast<double>(least) * std::pow(range, random_.fraction()));
  }

  template <class T>
  T choose(const std::vector<std::pair<const char*, T>>& options) {
    const auto& [name, value] = options[random_.below(options.size())];
    words << name << ' ';
    return value;
  }

  /// About `elements`, shared among the axes at random.
  Extents box(const Extents& limits, std::uint64_t elements) {
    std::vector<double> weights(limits.size());
    for (double& weight : weights) weight = random_.fraction();
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    Extents extents;
    for (std::size_t axis = 0; axis < limits.size(); ++axis) {
      const auto extent = static_cast<std::uint64_t>(std::pow(static_cast<double>(elements), weights[axis] / total));
      extents.push_back(std::clamp<std::uint64_t>(extent, 1, limits[axis]));
    }
    for (std::size_t axis = limits.size(); axis-- > 0;) {
      extents[axis] = std::clamp(extents[axis] * elements / product(extents), extents[axis], limits[axis]);
    }
    return extents;
  }

  /// A box of at most `largest` elements, of which about `most` at most cover the dataset.
  Extents part(std::uint64_t most, std::uint64_t largest = UINT64_MAX) {
    const std::uint64_t all = product(plan.layout.shape);
    return box(plan.layout.shape, spread(1 + all / most, std::min(all, largest)));
  }

  void draw_types() {
    const Type type = plan.layout.type = choose<Type>({{"u8", Type::u8},
                                                       {"i16", Type::i16},
                                                       {"i32", Type::i32},
                                                       {"i64", Type::i64},
                                                       {"f32", Type::f32},
                                                       {"f64", Type::f64},
                                                       {"compound", Type::event}});
    plan.layout.is_big_endian = type != Type::event && chance(0.2);
    if (plan.layout.is_big_endian) words << "big-endian ";
    if (type != Type::event && chance(0.2)) {
      plan.type = use == Use::read ? choose<Type>({{"as f32", Type::f32}, {"as f64", Type::f64}})
                                   : choose<Type>({{"from u8", Type::u8}});
    } else if (type == Type::event && use == Use::read && chance(0.5)) {
      plan.type = choose<Type>({{"one member", Type::event_time}});
    }
    plan.look = choose<Look>({{"field", Look::field}, {"counts", Look::counts}, {"sparse", Look::sparse}});
  }

  void draw_filters() {
    std::vector<std::pair<const char*, std::vector<Filter>>> options = {
        {"deflate 1", {{deflate, {1}}}},
        {"deflate 6", {{deflate, {6}}}},
        {"shuffle, deflate 4", {{shuffle}, {deflate, {4}}}},
        {"shuffle, deflate 6, Fletcher-32", {{shuffle}, {deflate, {6}}, {fletcher32}}},
        {"shuffle", {{shuffle}}},
        {"Fletcher-32", {{fletcher32}}},
        {"LZF", {{lzf}}},
        {"LZ4", {{lz4}}},
        {"zstd", {{zstd, {3}}}},
        {"bitshuffle", {{bitshuffle, {0, 2}}}},
    };
    if (plan.layout.type != Type::event && product(plan.layout.chunks) >= 16) {
      options.push_back({"szip", {{szip, {169, 16}}}});
    }
    if (plan.layout.type < Type::f32) options.push_back({"scale-offset", {{scale_offset, {2, 0}}}});
    plan.layout.filters = choose(options);
  }

  void draw_picks() {
    const Extents& shape = plan.layout.shape;
    switch (random_.below(6)) {
      case 0:
        words << "whole";
        plan.picks = {whole(shape)};
        break;
      case 1: draw_layers(); break;
      case 2:
        plan.picks = tiles(shape, part(most_calls));
        words << "in tiles of " << plan.picks[0].count;
        break;
      case 3: {
        const Extents window = part(UINT64_MAX);
        plan.picks = windows(shape, window, spread(1, std::min(most_calls, 4 * product(shape) / product(window))));
        words << "in " << plan.picks.size() << " windows of " << window;
        break;
      }
      case 4: draw_steps(); break;
      default: draw_points();
    }
  }

  void draw_layers() {
    Extents layer = plan.layout.shape;
    const std::size_t axis = random_.below(layer.size());
    layer[axis] = 1 + layer[axis] / most_calls;
    plan.picks = tiles(plan.layout.shape, layer);
    plan.layout.grows = use == Use::write && axis == 0 && !plan.layout.chunks.empty();
    words << (plan.layout.grows ? "appended " : "") << "in layers of " << layer;
  }

  void draw_steps() {
    Pick pick = whole(plan.layout.shape);
    for (std::uint64_t& count : pick.count) {
      pick.step.push_back(spread(1, count));
      count = (count - 1) / pick.step.back() + 1;
    }
    words << "in steps of " << pick.step;
    plan.picks = {pick};
  }

  /// No point comes twice, so the result of a write is defined.
  void draw_points() {
    const Extents& shape = plan.layout.shape;
    Extents indices(spread(1, std::min<std::uint64_t>(product(shape), 50'000)));
    const std::uint64_t each = product(shape) / indices.size();
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = i * each + random_.below(each);
    words << "at " << indices.size() << ' ';
    if (choose<bool>({{"sorted points", false}, {"shuffled points", true}})) {
      for (std::size_t left = indices.size(); left > 1; --left)
        std::swap(indices[left - 1], indices[random_.below(left)]);
    }
    Pick pick{.points = Extents(indices.size() * shape.size())};
    for (std::size_t at = pick.points.size(); at-- > 0;) {
      std::uint64_t& index = indices[at / shape.size()];
      pick.points[at] = index % shape[at % shape.size()];
      index /= shape[at % shape.size()];
    }
    plan.picks = {pick};
  }

  Random random_;
};

}  // namespace

Work sweep_row(const std::string& name, std::uint64_t largest) {
  std::istringstream in(name);
  std::uint64_t seed = 0;
  std::string step;
  if (!(in >> seed >> step)) return nullptr;
  Draw draw(seed, largest);
  Writing& plan = draw.plan;
  const Pick all = whole(plan.layout.shape);
  if (step == "-describe") return [words = draw.words.str()](Job&) { std::cout << words << '\n'; };
  if (step == "-all") return reading(plan.layout.type, {all}, plan.edits ? "edited.h5" : "data.h5");
  if (step == "-write") return writing({.layout = plan.layout, .look = plan.look, .picks = {all}});
  if (step != "-use") return nullptr;
  return draw.use == Use::read ? reading(plan.type.value_or(plan.layout.type), plan.picks) : writing(plan);
}

}  // namespace bench
