#include <algorithm>
#include <bit>

#include "api/handles.hpp"
#include "convert/conversion.hpp"
#include "netcdf/backends.hpp"
#include "netcdf/hdf5_conventions.hpp"
#include "netcdf/hdf5_objects.hpp"

namespace pentad::netcdf {
namespace {

constexpr std::string_view own_provenance = "version=2,pentad=" PENTAD_VERSION;

FileOptions engine_options() { return {.root = {.track_order = true}}; }

/// A character passes through as it is, though the stored type may claim to need room for a NUL.
Datatype passing_type(const Datatype& memory, const Dataset& dataset) {
  const auto is_character = [](const Datatype& type) {
    return type.size() == 1 && type.type_class() == TypeClass::string;
  };
  if (!is_character(memory)) return memory;
  const Datatype stored = dataset.type();
  return is_character(stored) ? stored : memory;
}

/// Fills the elements of an array of `shape` that lie outside its leading corner `kept`.
void fill_around(const Shape& shape, const Shape& kept, const Elements& fill, const Target& memory, std::byte* out) {
  const Conversion conversion(fill.type(), memory.type, memory.misfit);
  const std::size_t size = memory.type.size();
  const std::size_t last = shape.rank() - 1;
  for (std::uint64_t row = 0, rows = shape.elements() / shape[last]; row < rows; ++row) {
    std::uint64_t first = kept[last];
    std::uint64_t rest = row;
    for (std::size_t axis = last; axis-- > 0; rest /= shape[axis]) {
      if (rest % shape[axis] >= kept[axis]) first = 0;
    }
    conversion.run({fill.data(), 0}, {out + (row * shape[last] + first) * size, size}, shape[last] - first,
                   {.arena = memory.arena});
  }
}

/// The part of a selection that a dataset holds.
struct Overlap {
  /// How many indices the selection has on each axis, and how many of those the dataset has.
  Shape counts;
  Shape kept;
  Selection in_dataset;
  /// In an array of `counts`.
  Selection in_memory;
};

/// For slices and index lists in an array of `shape`, whose leading corner `stored` is in the dataset.
Overlap overlap_of(const Selection& selection, const Shape& shape, const Shape& stored) {
  SmallVector<Slice, 4> slices(selection.slices());
  slices.resize(shape.rank());
  SmallVector<Slice, 4> corner;
  Overlap overlap;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    Slice& slice = slices[axis];
    const auto count_below = [&](std::uint64_t end) {
      slice.stop = std::min(slice.stop, end);
      return slice.stop > slice.start ? divide_up(slice.stop - slice.start, slice.step) : 0;
    };
    overlap.counts.push_back(count_below(shape[axis]));
    overlap.kept.push_back(count_below(stored[axis]));
    corner.push_back({0, overlap.kept.back()});
    slice.keeps_axis = true;
  }
  overlap.in_dataset = Selection(std::span<const Slice>(slices));
  overlap.in_memory = Selection(std::span<const Slice>(corner));
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    const std::vector<std::uint64_t>* listed = selection.indices_along(axis);
    if (listed == nullptr) continue;
    std::vector<std::uint64_t> indices;
    std::vector<std::uint64_t> places;
    for (std::size_t place = 0; place < listed->size(); ++place) {
      if ((*listed)[place] >= stored[axis]) continue;
      indices.push_back((*listed)[place]);
      places.push_back(place);
    }
    overlap.counts[axis] = listed->size();
    overlap.kept[axis] = indices.size();
    overlap.in_dataset = overlap.in_dataset.along(axis, std::move(indices));
    overlap.in_memory = overlap.in_memory.along(axis, std::move(places));
  }
  return overlap;
}

class Hdf5Backend final : public Backend {
 public:
  Hdf5Backend(FileNode& file, std::shared_ptr<FileAccess> access, bool is_new)
      : file_(file), access_(std::move(access)) {
    const pentad::Group root = Handles::make_group({access_, access_->file().root()}, "/");
    objects_.groups.push_back({root});
    if (file.is_writable && file.options.alignment > 1 && std::has_single_bit(file.options.alignment)) {
      access_->file().state().transaction.space().align_large_blocks(file.options.aligned_from, file.options.alignment);
    }
    if (!is_new) {
      read_definitions(file, objects_);
      return;
    }
    if (file.format == Format::netcdf4_classic) root.set_attribute(hdf5_name::classic_model, 1);
    write_text(root, hdf5_name::provenance, own_provenance);
    file.root().attributes.lazy.defer();
  }

  void load(AttributeList& list) override {
    read_attributes(file_, objects_, list);
    if (&list != &file_.root().attributes) return;
    const auto add_fact = [&](const char* name, int value) {
      list.unlisted.push_back({name, Elements(atomic_type(TypeId::int32), &value, 1)});
    };
    const auto has_scale = [](const Hdf5Objects::OfDimension& dimension) { return dimension.scale.has_value(); };
    add_fact("_IsNetcdf4", !list.unlisted.empty() || file_.format == Format::netcdf4_classic ||
                               std::ranges::any_of(objects_.dimensions, has_scale));
    add_fact("_SuperblockVersion", Handles::object(objects_.owner(list)).file().transaction.superblock().version);
  }

  void load(VariableNode& variable) override {
    read_encoding(objects_, variable);
    if (variable.cache) apply_cache(variable);
  }

  void commit(const Spacing& /*spacing*/) override { write_definitions(file_, objects_); }

  void read(VariableNode& variable, const Target& memory, const Selection& selection) override {
    const Hdf5Objects::OfVariable& stored = objects_.variables[variable.serial];
    // Loading is what applies a cache's settings.
    if (variable.cache) file_.loaded(variable);
    const Shape shape = variable.shape();
    if (stored.shape != shape) return read_ragged(variable, shape, memory, selection);
    const Dataset& dataset = objects_.dataset(variable);
    const Datatype type = passing_type(memory.type, dataset);
    dataset.read_into(Target{type, memory.data, memory.shape, memory.part, memory.arena, memory.resize, memory.misfit,
                             memory.keeps_gaps},
                      selection);
  }

  void write(VariableNode& variable, const Source& memory, const Selection& selection, const Shape& reach) override {
    const Dataset& dataset = objects_.dataset(variable);
    grow(variable, reach);
    const Datatype type = passing_type(memory.type, dataset);
    dataset.write(Source{type, memory.data, memory.shape, memory.part, memory.misfit}, selection);
  }

  CacheCounters cache_counters(const VariableNode& variable) const override {
    return objects_.dataset(variable).cache_counters();
  }
  std::optional<Dataset> dataset(const VariableNode& variable) const override {
    const Hdf5Objects::OfVariable& stored = objects_.variables[variable.serial];
    return stored.address != 0 ? objects_.dataset(variable) : stored.dataset;
  }
  void apply_cache(VariableNode& variable) override { objects_.dataset(variable).set_cache(*variable.cache); }

  void flush() override {
    if (!file_.is_writable) return;
    update_scales();
    Handles::call(objects_.group(file_.root()), [&] { access_->flush(false); });
  }

  void close() override {
    if (file_.is_writable) update_scales();
    access_->close();
  }

 private:
  void grow(const VariableNode& variable, const Shape& reach) {
    Hdf5Objects::OfVariable& stored = objects_.variables[variable.serial];
    const auto extended = [&](Shape shape) {
      for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        if (variable.dimensions[axis]->is_unlimited) shape[axis] = std::max(shape[axis], reach[axis]);
      }
      return shape;
    };
    if (extended(stored.shape) == stored.shape) return;
    // Another link to the dataset, or another opening of the file, may have grown it further.
    const Shape grown = extended(stored.dataset->shape());
    stored.dataset->resize(grown);
    stored.shape = grown;
    for (std::size_t axis = 0; axis < grown.rank(); ++axis) {
      DimensionNode& dimension = *variable.dimensions[axis];
      if (dimension.is_unlimited) dimension.length = std::max(dimension.length, grown[axis]);
    }
  }

  /// Readers that know only HDF5 take the length of a dimension from its coordinate variable.
  void update_scales() {
    write_scale_users(file_, objects_);
    for (const Hdf5Objects::OfDimension& dimension : objects_.dimensions) {
      const VariableNode* coordinate = dimension.coordinate;
      if (coordinate != nullptr && coordinate->is_filled) grow(*coordinate, coordinate->shape());
    }
  }

  /// Reads a variable whose dataset has another shape than its dimensions give it.
  void read_ragged(VariableNode& variable, const Shape& shape, const Target& memory, const Selection& selection) {
    const bool has_blocks = std::ranges::any_of(selection.slices(), [](Slice slice) { return slice.block != 1; });
    if (has_blocks || selection.as_points() != nullptr || selection.as_region() != nullptr) {
      fail(Errc::unsupported, "it is shorter than its dimensions, so it can only be read in slices and index lists");
    }
    std::byte* const out = make_room(memory, selection.shape_in(shape));
    const Dataset& dataset = objects_.dataset(variable);
    const Overlap overlap = overlap_of(selection, shape, dataset.shape());
    if (overlap.kept != overlap.counts) {
      const Shape corner = selection.is_only_slices() ? overlap.kept : Shape::filled(shape.rank(), 0);
      fill_around(overlap.counts, corner, file_.fill_value(variable), memory, out);
    }
    if (overlap.kept.elements() == 0) return;
    const Datatype type = passing_type(memory.type, dataset);
    dataset.read_into(
        Target{type, out, overlap.counts, &overlap.in_memory, memory.arena, nullptr, memory.misfit, memory.keeps_gaps},
        overlap.in_dataset);
  }

  FileNode& file_;
  std::shared_ptr<FileAccess> access_;
  Hdf5Objects objects_;
};

}  // namespace

std::unique_ptr<Backend> open_hdf5(FileNode& file, const std::filesystem::path& path, Mode mode) {
  const bool is_new = mode == Mode::create || mode == Mode::overwrite;
  return std::make_unique<Hdf5Backend>(file, FileAccess::open(path, mode, engine_options()), is_new);
}

std::unique_ptr<Backend> open_hdf5(FileNode& file, std::unique_ptr<Storage> storage) {
  const bool is_new = file.is_writable && storage->size() == 0;
  return std::make_unique<Hdf5Backend>(
      file, FileAccess::open(std::move(storage), file.name, engine_options(), file.is_writable), is_new);
}

}  // namespace pentad::netcdf
