#include <algorithm>

#include "space.hpp"

namespace pentad::hdf5 {
namespace {

constexpr Task change_selection{&H5E_DATASPACE_g, &H5E_CANTSET_g, "unable to change the selection"};
constexpr Task inspect_selection{&H5E_DATASPACE_g, &H5E_CANTGET_g, "unable to inspect the selection"};

Space simple_space(int rank, const hsize_t* shape, const hsize_t* max_shape) {
  require(rank >= 0 && rank <= H5S_MAX_RANK, "a dataspace has at most 32 axes");
  if (rank == 0) return {};
  const Shape current(std::span(&given(shape), static_cast<std::size_t>(rank)));
  const Shape limits = max_shape != nullptr ? Shape(std::span(max_shape, current.rank())) : current;
  require(std::ranges::count(current, unlimited) == 0, "a current dimension cannot be unlimited");
  require(std::ranges::equal(current, limits, std::less_equal()), "maxdims is smaller than dims");
  return {current, limits};
}

void select_hyperslab(Space& space, H5S_seloper_t operation, const hsize_t* start, const hsize_t* stride,
                      const hsize_t* count, const hsize_t* block) {
  require(start != nullptr && count != nullptr, "a hyperslab needs a start and a count");
  Runs runs;
  for (std::size_t axis = 0; axis < space.shape().rank(); ++axis) {
    runs.push_back(
        {start[axis], stride != nullptr ? stride[axis] : 1, count[axis], block != nullptr ? block[axis] : 1});
  }
  space.select(operation, runs);
}

/// The corners of the selection's boxes, counted from its first corner, without the leading axes on which all are zero.
std::vector<hsize_t> pattern_of(const Space& space) {
  const auto [low, high] = space.bounds();
  std::vector<hsize_t> pattern;
  const std::size_t first_axis = static_cast<std::size_t>(std::ranges::mismatch(low, high).in1 - low.begin());
  const auto add = [&, &low = low](const Shape& position) {
    for (std::size_t axis = first_axis; axis < low.rank(); ++axis) pattern.push_back(position[axis] - low[axis]);
    return true;
  };
  if (space.selection_type() == H5S_SEL_POINTS || low.empty()) {
    space.for_each_block([&](const Shape& point, const Shape&) {
      add(point);  // A point is a box whose corners are the same.
      return add(point);
    });
    return pattern;
  }
  Space merged(space.shape(), space.max_shape());
  merged.select(H5S_SELECT_SET, space.region());
  merged.for_each_block([&](const Shape& first, const Shape& last) { return add(first) && add(last); });
  return pattern;
}

}  // namespace

extern "C" {

hid_t H5Screate(H5S_class_t kind) {
  return api([&] {
    require(kind >= H5S_SCALAR && kind <= H5S_NULL, "there is no such class of dataspace");
    return add_space(kind == H5S_NULL ? Space::null() : Space());
  });
}

hid_t H5Screate_simple(int rank, const hsize_t* shape, const hsize_t* max_shape) {
  return api([&] { return add_space(simple_space(rank, shape, max_shape)); });
}

hid_t H5Scopy(hid_t space) {
  return api([&] { return add_space(*space_of(space)); });
}

herr_t H5Sclose(hid_t space) {
  return api([&] { close_id(space, H5I_DATASPACE); });
}

herr_t H5Sset_extent_simple(hid_t space, int rank, const hsize_t* shape, const hsize_t* max_shape) {
  return api([&] { space_of(space)->set_extent(simple_space(rank, shape, max_shape)); });
}

herr_t H5Sset_extent_none(hid_t space) {
  return api([&] { space_of(space)->set_extent(Space::null()); });
}

herr_t H5Sextent_copy(hid_t to, hid_t from) {
  return api([&] { space_of(to)->set_extent(*space_of(from)); });
}

htri_t H5Sextent_equal(hid_t a, hid_t b) {
  return api([&] {
    const auto first = space_of(a);
    const auto second = space_of(b);
    return first->is_null() == second->is_null() && first->shape() == second->shape() &&
           first->max_shape() == second->max_shape();
  });
}

htri_t H5Sis_simple(hid_t space) {
  return api([&] { return !space_of(space)->is_null(); });
}

H5S_class_t H5Sget_simple_extent_type(hid_t space) {
  return api([&] { return space_of(space)->extent_class(); });
}

int H5Sget_simple_extent_ndims(hid_t space) {
  return api([&] { return space_of(space)->shape().rank(); });
}

hssize_t H5Sget_simple_extent_npoints(hid_t space) {
  return api([&] { return space_of(space)->elements(); });
}

int H5Sget_simple_extent_dims(hid_t space, hsize_t* shape, hsize_t* max_shape) {
  return api([&] {
    const auto found = space_of(space);
    if (shape != nullptr) std::ranges::copy(found->shape(), shape);
    if (max_shape != nullptr) std::ranges::copy(found->max_shape(), max_shape);
    return found->shape().rank();
  });
}

herr_t H5Sselect_all(hid_t space) {
  return api([&] { space_of(space)->select_all(); });
}

herr_t H5Sselect_none(hid_t space) {
  return api([&] { space_of(space)->select_none(); });
}

herr_t H5Sselect_hyperslab(hid_t space, H5S_seloper_t operation, const hsize_t* start, const hsize_t* stride,
                           const hsize_t* count, const hsize_t* block) {
  return api([&] { select_hyperslab(*space_of(space), operation, start, stride, count, block); });
}

hid_t H5Scombine_hyperslab(hid_t space, H5S_seloper_t operation, const hsize_t* start, const hsize_t* stride,
                           const hsize_t* count, const hsize_t* block) {
  return api([&] {
    Space combined = *space_of(space);
    select_hyperslab(combined, operation, start, stride, count, block);
    return add_space(std::move(combined));
  });
}

herr_t H5Smodify_select(hid_t space, H5S_seloper_t operation, hid_t other) {
  return api([&] { space_of(space)->select(operation, space_of(other)->region()); });
}

hid_t H5Scombine_select(hid_t space, H5S_seloper_t operation, hid_t other) {
  return api([&] {
    Space combined = *space_of(space);
    combined.select(operation, space_of(other)->region());
    return add_space(std::move(combined));
  });
}

herr_t H5Sselect_elements(hid_t space, H5S_seloper_t operation, size_t count, const hsize_t* coordinates) {
  return api([&] {
    const auto found = space_of(space);
    require(found->extent_class() == H5S_SIMPLE, "a scalar or null dataspace has no points");
    require(count > 0, "no points were given");
    found->select_points(operation, {&given(coordinates), count * found->shape().rank()});
  });
}

herr_t H5Sselect_copy(hid_t to, hid_t from) {
  return api(change_selection, [&] { space_of(to)->copy_selection(*space_of(from)); });
}

herr_t H5Soffset_simple(hid_t space, const hssize_t* offset) {
  return api([&] {
    const auto found = space_of(space);
    found->set_offset({offset, offset != nullptr ? found->shape().rank() : 0});
  });
}

herr_t H5Sselect_adjust(hid_t space, const hssize_t* offset) {
  return api(change_selection, [&] {
    const auto found = space_of(space);
    found->adjust({&given(offset), found->shape().rank()});
  });
}

H5S_sel_type H5Sget_select_type(hid_t space) {
  return api([&] { return space_of(space)->selection_type(); });
}

hssize_t H5Sget_select_npoints(hid_t space) {
  return api([&] { return space_of(space)->selected(); });
}

htri_t H5Sselect_valid(hid_t space) {
  return api([&] {
    const auto found = space_of(space);
    try {
      return found->selected() == 0 || std::ranges::equal(found->bounds().second, found->shape(), std::less());
    } catch (const Error&) {
      return false;  // Its offset takes it below zero.
    }
  });
}

herr_t H5Sget_select_bounds(hid_t space, hsize_t* first, hsize_t* last) {
  return api(inspect_selection, [&] {
    const auto [low, high] = space_of(space)->bounds();
    std::ranges::copy(low, &given(first));
    std::ranges::copy(high, &given(last));
  });
}

hssize_t H5Sget_select_elem_npoints(hid_t space) {
  return api([&] {
    const auto found = space_of(space);
    require(found->selection_type() == H5S_SEL_POINTS, "the selection is not of points");
    return found->selected();
  });
}

herr_t H5Sget_select_elem_pointlist(hid_t space, hsize_t first, hsize_t count, hsize_t* coordinates) {
  return api([&] {
    const auto found = space_of(space);
    require(found->selection_type() == H5S_SEL_POINTS, "the selection is not of points");
    first = std::min(first, found->selected());
    const std::size_t rank = found->shape().rank();
    std::copy_n(found->points().data() + first * rank, std::min(count, found->selected() - first) * rank,
                &given(coordinates));
  });
}

hssize_t H5Sget_select_hyper_nblocks(hid_t space) {
  return api([&] {
    const auto found = space_of(space);
    require(found->selection_type() == H5S_SEL_HYPERSLABS, "the selection is not of hyperslabs");
    hssize_t count = 0;
    found->for_each_block([&](const Shape&, const Shape&) { return ++count > 0; });
    return count;
  });
}

herr_t H5Sget_select_hyper_blocklist(hid_t space, hsize_t first, hsize_t count, hsize_t* corners) {
  return api([&] {
    const auto found = space_of(space);
    require(found->selection_type() == H5S_SEL_HYPERSLABS, "the selection is not of hyperslabs");
    hsize_t* out = &given(corners);
    hsize_t seen = 0;
    found->for_each_block([&](const Shape& low, const Shape& high) {
      if (seen >= first && seen - first >= count) return false;
      if (seen++ >= first) out = std::ranges::copy(high, std::ranges::copy(low, out).out).out;
      return true;
    });
  });
}

htri_t H5Sis_regular_hyperslab(hid_t space) {
  return api([&] { return space_of(space)->regular_runs().has_value(); });
}

htri_t H5Sget_regular_hyperslab(hid_t space, hsize_t* start, hsize_t* stride, hsize_t* count, hsize_t* block) {
  return api([&] {
    const std::optional<Runs> runs = space_of(space)->regular_runs();
    if (!runs) refuse_argument("the selection is not one hyperslab");
    for (const auto& [out, field] :
         {std::pair(start, &Run::start), {stride, &Run::stride}, {count, &Run::count}, {block, &Run::block}}) {
      if (out != nullptr) std::ranges::transform(*runs, out, field);
    }
  });
}

htri_t H5Sselect_intersect_block(hid_t space, const hsize_t* first, const hsize_t* last) {
  return api([&] {
    require(first != nullptr && last != nullptr, "the block has no corners");
    bool meets = false;
    space_of(space)->for_each_block([&](const Shape& low, const Shape& high) {
      meets = std::equal(low.begin(), low.end(), last, std::less_equal()) &&
              std::equal(high.begin(), high.end(), first, std::greater_equal());
      return !meets;
    });
    return meets;
  });
}

htri_t H5Sselect_shape_same(hid_t a, hid_t b) {
  return api([&] {
    const auto first = space_of(a);
    const auto second = space_of(b);
    return first->selected() == second->selected() &&
           (first->selected() == 0 || pattern_of(*first) == pattern_of(*second));
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
