#include "model/slice.hpp"

#include "base/arithmetic.hpp"
#include "base/fail.hpp"

namespace pentad {

void refuse_slice(const Slice& slice, std::size_t axis, std::uint64_t extent) {
  if (slice.step == 0 || slice.block == 0) {
    fail(Errc::invalid_argument, "the slice on axis {} has a {} of zero", axis, slice.step == 0 ? "step" : "block");
  }
  if (slice.block > slice.step) {
    fail(Errc::invalid_argument, "blocks of {} overlap at a step of {} on axis {}", slice.block, slice.step, axis);
  }
  if (!slice.keeps_axis) refuse_index(slice.start, axis, extent);
  if (slice.stop != Slice::end && slice.start > slice.stop) {
    fail(Errc::invalid_argument, "the slice {}:{} on axis {} stops before it starts", slice.start, slice.stop, axis);
  }
  fail(Errc::out_of_range, "the slice {}:{} is outside axis {}, whose extent is {}", slice.start,
       slice.stop == Slice::end ? "" : std::to_string(slice.stop), axis, extent);
}

void refuse_index(std::uint64_t index, std::size_t axis, std::uint64_t extent) {
  fail(Errc::out_of_range, "index {} is outside axis {}, whose extent is {}", index, axis, extent);
}

void Slice::refuse_negative(std::int64_t value) {
  fail(Errc::out_of_range, "a slice cannot hold the negative number {}", value);
}

Slice Slice::blocks(std::uint64_t start, std::uint64_t step, std::uint64_t count, std::uint64_t block) {
  if (count == 0 || block == 0) return {0, 0};
  if (count == 1 && block == unlimited) return {start, end};
  if (count == 1) step = block;
  if (block > step) fail(Errc::invalid_argument, "blocks of {} overlap at a step of {}", block, step);

  Slice slice(start, end, step);
  slice.block = block;
  if (count != unlimited) {
    constexpr Errc code = Errc::out_of_range;
    // The check covers one index more, since the largest `stop` means the end of the axis.
    const std::uint64_t last_start = checked_add(start, checked_multiply(count - 1, step, code), code);
    slice.stop = checked_add(checked_add(last_start, block, code), 1, code) - 1;
  }
  return slice;
}

}  // namespace pentad
