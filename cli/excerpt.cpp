#include "excerpt.hpp"

#include <algorithm>
#include <span>

#include "element.hpp"
#include "failure.hpp"
#include "model/held_size.hpp"

namespace pentad::cli {
namespace {

/// Enough to keep every core decoding, and small enough that the first line comes at once.
constexpr std::uint64_t usual_piece_size = 16 << 20;
/// A piece grows up to this to take in a whole layer of chunks, each of which is then decoded just once.
constexpr std::uint64_t largest_piece_size = 256 << 20;
/// An axis is reversed by listing its indices, which costs about this much for each.
constexpr std::size_t listed_index_size = 32;

/// Cuts strides into boxes that follow each other in row-major order. No stride may be empty.
class Cutter {
 public:
  struct Piece {
    Selection selection;
    std::uint64_t elements = 0;
  };

  Cutter(std::span<const Stride> strides, const Shape& chunks)
      : strides_(strides), chunks_(chunks), position_(Shape::filled(strides.size(), 0)) {}

  bool is_done() const { return is_done_; }

  /// Takes up to `usual` elements, or up to `largest` to reach the edge of a chunk, and at least one.
  Piece next(std::uint64_t usual, std::uint64_t largest) {
    if (strides_.empty()) {
      is_done_ = true;
      return {.elements = 1};
    }
    // Axes after the one that is cut are taken whole.
    std::size_t axis = strides_.size() - 1;
    std::uint64_t row = 1;
    while (axis > 0 && position_[axis] == 0 && strides_[axis].count <= (shares_chunks(axis) ? largest : usual) / row) {
      row *= strides_[axis--].count;
    }
    const std::uint64_t rows = rows_to_take(axis, std::max<std::uint64_t>(usual / row, 1), largest / row);
    Piece piece{select(axis, rows), rows * row};

    position_[axis] += rows;
    for (; axis > 0 && position_[axis] == strides_[axis].count; ++position_[--axis]) position_[axis] = 0;
    is_done_ = position_[0] == strides_[0].count;
    return piece;
  }

 private:
  /// Whether some axis before `end` takes several indices from one chunk.
  bool shares_chunks(std::size_t end) const {
    for (std::size_t axis = 0; axis < std::min(end, chunks_.rank()); ++axis) {
      if (strides_[axis].count > 1 && strides_[axis].step < chunks_[axis]) return true;
    }
    return false;
  }

  std::uint64_t rows_to_take(std::size_t axis, std::uint64_t usual, std::uint64_t largest) const {
    const Stride& stride = strides_[axis];
    const std::uint64_t left = stride.count - position_[axis];
    if (usual >= left || chunks_.empty()) return std::min(usual, left);
    const std::uint64_t offset = stride.index(position_[axis] + usual - 1) % chunks_[axis];
    const std::uint64_t to_edge = (stride.descends ? offset : chunks_[axis] - 1 - offset) / stride.step;
    return std::min({usual + std::min(to_edge, left - usual), std::max(usual, largest)});
  }

  Selection select(std::size_t cut_axis, std::uint64_t rows) const {
    std::vector<Stride> box(strides_.begin(), strides_.end());
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      box[axis].first = strides_[axis].index(position_[axis]);
      box[axis].keeps_axis = true;
      if (axis <= cut_axis) box[axis].count = axis < cut_axis ? 1 : rows;
    }
    return selection_of(box);
  }

  std::span<const Stride> strides_;
  const Shape& chunks_;
  Shape position_;
  bool is_done_ = false;
};

}  // namespace

Subscript parse_slice_option(std::string_view text) {
  try {
    return Subscript(text);
  } catch (const Error& error) {
    throw UsageError(fmt::format("--slice: {}", error.what()));
  }
}

Excerpt::Excerpt(const Dataset& source, const Subscript& subscript)
    : Excerpt(source, subscript.resolve(source.shape()), source.chunks(), source.is_null()) {}

Excerpt::Excerpt(const Attribute& source, const Subscript& subscript)
    : Excerpt(source, subscript.resolve(source.shape()), {}, source.is_null()) {}

Excerpt::Excerpt(const Readable& source, std::vector<Stride> strides, Shape chunks, bool is_null)
    : source_(source),
      type_(source.type()),
      strides_(std::move(strides)),
      chunks_(std::move(chunks)),
      is_null_(is_null) {
  for (const Stride& stride : strides_) {
    if (stride.keeps_axis) shape_.push_back(stride.count);
  }
}

void Excerpt::for_each_piece(std::size_t element_size, bool is_size_known, const PieceReader& read) const {
  if (is_empty(shape_)) return;
  if (std::ranges::any_of(strides_, &Stride::descends)) element_size += listed_index_size;
  // Variable-length elements show their size only when read, so pieces of them start small and adapt.
  std::uint64_t usual = is_size_known ? usual_piece_size / element_size : 1;
  const std::uint64_t largest = is_size_known ? largest_piece_size / element_size : 0;
  for (Cutter cutter(strides_, chunks_); !cutter.is_done();) {
    const Cutter::Piece piece = cutter.next(usual, std::max(usual, largest));
    const std::size_t held = read(piece.selection, piece.elements);
    usual = std::min(2 * usual + 1, usual_piece_size / (element_size + held / piece.elements));
  }
}

void Excerpt::read_native(const std::function<void(Bytes)>& consume) const {
  const Datatype native = type_.native();
  for_each_piece(native.size(), native.is_plain(), [&](const Selection& selection, std::uint64_t /*elements*/) {
    const Values values = source_.read_values(selection);
    consume(values.bytes);
    return held_size(native, values.bytes);
  });
}

void Excerpt::read_as(const Datatype& plain, const std::function<void(Bytes)>& consume) const {
  Buffer buffer;
  for_each_piece(plain.size(), true, [&](const Selection& selection, std::uint64_t elements) {
    const std::size_t size = elements * plain.size();
    if (buffer.size() < size) buffer = Buffer::zeroed(size);
    source_.read_into(Target{.type = plain, .data = buffer.data(), .shape = {elements}}, selection);
    consume({buffer.data(), size});
    return 0;
  });
}

}  // namespace pentad::cli
