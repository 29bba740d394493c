#pragma once

#include <optional>
#include <vector>

#include "base/function_ref.hpp"
#include "ids.hpp"
#include "pentad/selection.hpp"

namespace pentad::hdf5 {

/// One axis of a hyperslab, as the caller gave it.
struct Run {
  hsize_t start;
  hsize_t stride;
  hsize_t count;
  hsize_t block;
  bool operator==(const Run&) const = default;
};
using Runs = SmallVector<Run, 4>;

/// An extent, and a selection that need not lie inside it until it is used.
class Space {
 public:
  /// A scalar.
  Space() = default;
  /// No axes make a scalar.
  Space(Shape shape, Shape max_shape) : shape_(std::move(shape)), max_shape_(std::move(max_shape)) {}
  static Space null();

  H5S_class_t extent_class() const noexcept;
  /// A null space has no axes.
  const Shape& shape() const noexcept { return shape_; }
  const Shape& max_shape() const noexcept { return max_shape_; }
  bool is_null() const noexcept { return is_null_; }
  std::uint64_t elements() const { return is_null_ ? 0 : shape_.elements(); }
  /// The selection stays if the rank does.
  void set_extent(const Space& other);

  H5S_sel_type selection_type() const noexcept { return type_; }
  void select_all() noexcept { reset(H5S_SEL_ALL); }
  void select_none() noexcept { reset(H5S_SEL_NONE); }
  void select(H5S_seloper_t operation, const Runs& runs);
  void select(H5S_seloper_t operation, const Region& region);
  void select_points(H5S_seloper_t operation, std::span<const hsize_t> coordinates);
  /// From the forms that files store.
  void select(const Selection& selection);
  void copy_selection(const Space& other);
  /// Moves the selection whenever it is used.
  void set_offset(std::span<const hssize_t> offset);
  /// Moves the selection itself, backwards.
  void adjust(std::span<const hssize_t> offset);

  /// For the engine, with the offset applied.
  Selection selection() const;
  Region region() const;
  std::uint64_t selected() const;
  bool is_unlimited() const noexcept;
  const std::vector<hsize_t>& points() const noexcept { return points_; }
  /// Of a hyperslab selection that is, or amounts to, one hyperslab.
  std::optional<Runs> regular_runs() const;

  /// Visits boxes, by their first and last corner, with the offset applied. Stops when `visit` returns false.
  void for_each_block(FunctionRef<bool(const Shape& first, const Shape& last)> visit) const;
  /// The first and last corner of a box around a selection that is not empty.
  std::pair<Shape, Shape> bounds() const;
  /// Visits the selected elements in the order of a transfer, with their distances from the first of the extent.
  void for_each_element(FunctionRef<bool(const Shape& position, std::uint64_t index)> visit) const;

  bool operator==(const Space& other) const;

 private:
  void reset(H5S_sel_type type) noexcept;
  Space shifted() const;
  Runs whole_runs() const;

  Shape shape_;
  Shape max_shape_;
  bool is_null_ = false;
  H5S_sel_type type_ = H5S_SEL_ALL;
  /// Hyperslabs are in `runs_` until two are combined, and then in `region_`.
  Runs runs_;
  Region region_;
  std::vector<hsize_t> points_;
  /// Empty if it is zero.
  std::vector<hssize_t> offset_;
};

struct SpaceHandle final : Handle {
  static constexpr H5I_type_t id_type = H5I_DATASPACE;
  explicit SpaceHandle(Space&& its_space) : space(std::move(its_space)) {}

  Space space;
};

inline hid_t add_space(Space space) { return add_id(H5I_DATASPACE, std::make_shared<SpaceHandle>(std::move(space))); }

inline std::shared_ptr<Space> space_of(hid_t id) {
  std::shared_ptr<SpaceHandle> handle = handle_of<SpaceHandle>(id);
  Space* space = &handle->space;
  return {std::move(handle), space};
}

}  // namespace pentad::hdf5
