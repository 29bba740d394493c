// The benchmark's library interface on Pentad's C++ API, with default settings.

#include <pentad/pentad.hpp>

#include "library.hpp"

namespace bench {
namespace {

using pentad::Datatype;
using pentad::Shape;
using pentad::type_of;

Datatype make_event(bool with_id) {
  pentad::CompoundType layout{{{"time", 0, type_of<double>()}}};
  if (with_id) layout.members.push_back({"id", sizeof(double), type_of<std::int32_t>()});
  return {size_of(with_id ? Type::event : Type::event_time), layout};
}

const Datatype& datatype(Type type) {
  static const std::vector<Datatype> types = {
      type_of<std::uint8_t>(),  type_of<std::int16_t>(), type_of<std::uint16_t>(),   type_of<std::int32_t>(),
      type_of<std::uint32_t>(), type_of<std::int64_t>(), type_of<float>(),           type_of<double>(),
      make_event(true),         make_event(false),       Datatype::variable_string()};
  return types[static_cast<std::size_t>(type)];
}

Datatype stored_type(const Layout& layout) {
  const Datatype& type = datatype(layout.type);
  if (!layout.is_big_endian) return type;
  const auto* integer = type.as<pentad::IntegerType>();
  return integer != nullptr ? Datatype::integer(type.size(), integer->is_signed, pentad::ByteOrder::big)
                            : Datatype::floating(type.size(), pentad::ByteOrder::big);
}

pentad::Selection selection(const Pick& pick, const pentad::Dataset& dataset) {
  pentad::SmallVector<pentad::Slice, 4> slices;
  if (pick.points.empty()) {
    for (std::size_t axis = 0; axis < pick.count.size(); ++axis) {
      const std::uint64_t step = pick.step.empty() ? 1 : pick.step[axis];
      slices.push_back({pick.start[axis], pick.start[axis] + (pick.count[axis] - 1) * step + 1, step});
    }
    return pentad::Selection(slices);
  }
  const std::size_t rank = dataset.shape().rank();
  if (!pick.as_blocks) return pentad::Selection::points(rank, pick.points);
  pentad::Region region;
  for (const std::uint64_t index : pick.points) {
    slices.push_back({index, index + 1});
    if (slices.size() < rank) continue;
    region |= pentad::Region(slices);
    slices.clear();
  }
  return region;
}

Shape memory_shape(const Pick& pick, const pentad::Dataset& dataset) {
  return pick.points.empty() ? Shape(pick.count) : Shape(pick.elements(dataset.shape().rank()));
}

pentad::Mode pentad_mode(File::Mode mode) {
  if (mode == File::Mode::create) return pentad::Mode::overwrite;
  return mode == File::Mode::edit ? pentad::Mode::edit : pentad::Mode::read;
}

}  // namespace

struct Dataset::State {
  pentad::Dataset dataset;
};
struct File::State {
  pentad::File file;
};

/// As `Dataset::read` does.
std::shared_ptr<std::byte> new_array(std::size_t size) {
  const auto buffer = std::make_shared<pentad::Buffer>(size);
  return {buffer, buffer->data()};
}

Extents Dataset::shape() const {
  const Shape shape = state_->dataset.shape();
  return {shape.begin(), shape.end()};
}

void Dataset::read(Type type, std::byte* out, const Pick& pick) const {
  const pentad::Dataset& dataset = state_->dataset;
  dataset.read_into({.type = datatype(type), .data = out, .shape = memory_shape(pick, dataset)},
                    selection(pick, dataset));
}

void Dataset::read_text(const Pick& pick, const std::function<void(std::string_view)>& visit) const {
  const pentad::Dataset& dataset = state_->dataset;
  for (const std::string_view word : dataset.read<std::string_view>(selection(pick, dataset))) visit(word);
}

void Dataset::write(Type type, const void* data, const Pick& pick) const {
  const pentad::Dataset& dataset = state_->dataset;
  dataset.write(pentad::Source{datatype(type), data, memory_shape(pick, dataset)}, selection(pick, dataset));
}

void Dataset::write_text(std::span<const std::string> words, const Pick& pick) const {
  state_->dataset.write(words, selection(pick, state_->dataset));
}

void Dataset::append(Type type, const void* data, const Pick& pick) const {
  state_->dataset.append(pentad::Source{datatype(type), data, Shape(pick.count)});
}

File::File(const std::string& path, Mode mode, bool /*large_cache*/)
    : state_(std::make_shared<State>(pentad::File(path, pentad_mode(mode)))) {}

Dataset File::create(const std::string& name, const Layout& layout) const {
  pentad::DatasetOptions options{.max_shape = Shape(layout.shape), .chunks = Shape(layout.chunks)};
  if (layout.grows) options.max_shape[0] = pentad::unlimited;
  for (const Filter& filter : layout.filters) options.filters.push_back({filter.id, filter.parameters});
  return Dataset(std::make_shared<Dataset::State>(
      state_->file.create_dataset(name, stored_type(layout), Shape(layout.shape), options)));
}

void File::create_virtual(const std::string& name, const Layout& layout, std::span<const Source> sources) const {
  pentad::DatasetOptions options;
  for (const Source& source : sources) {
    pentad::SmallVector<pentad::Slice, 4> box;
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
      box.push_back({source.into.start[axis], source.into.start[axis] + source.into.count[axis]});
    }
    options.sources.push_back({.file = source.file, .dataset = "data", .in_virtual = pentad::Selection(box)});
  }
  state_->file.create_dataset(name, stored_type(layout), Shape(layout.shape), options);
}

Dataset File::open(const std::string& name) const {
  return Dataset(std::make_shared<Dataset::State>(state_->file.dataset(name)));
}

void File::list(const std::function<void(std::string_view)>& visit) const {
  for (const pentad::Link& link : state_->file.links(pentad::Order::name)) visit(link.name);
}

void File::add_attribute(const std::string& dataset, const std::string& name, double value) const {
  state_->file.object(dataset).set_attribute(name, value);
}

double File::attribute(const std::string& dataset, const std::string& name) const {
  return state_->file.object(dataset).attribute(name).read_as<double>();
}

void File::flush() const { state_->file.flush(); }

}  // namespace bench
