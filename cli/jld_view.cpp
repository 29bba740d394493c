#include "jld_view.hpp"

#include <algorithm>
#include <ranges>

#include "api/handles.hpp"
#include "base/bytes.hpp"
#include "dataset/caller_memory.hpp"
#include "jld/describer.hpp"

namespace pentad::cli {
namespace {

using jld::Kind;
using jld::Value;

/// Row-major elements in memory.
class HeldArray final : public Readable {
 public:
  HeldArray(const Object& owner, Datatype type, Shape shape)
      : file_(Handles::object(owner).file()),
        type_(std::move(type)),
        shape_(std::move(shape)),
        bytes_(Buffer::zeroed(checked_multiply(shape_.elements(), type_.size(), Errc::out_of_range))) {}

  std::byte* element(std::size_t position) { return bytes_.data() + position * type_.size(); }
  Datatype type() const override { return type_; }
  void read_into(const Target& memory, const Selection& selection) const override {
    read_resident({file_, type_, shape_, selection}, bytes_, memory);
  }

 private:
  FileState& file_;
  Datatype type_;
  Shape shape_;
  Buffer bytes_;
};

Shape shape_of(const Value& value) { return value.kind() == Kind::array ? value.shape() : Shape(); }

Shape shape_of(std::span<const Stride> strides) {
  Shape shape;
  for (const Stride& stride : strides) {
    if (stride.keeps_axis) shape.push_back(stride.count);
  }
  return shape;
}

enum class Major : std::uint8_t { row, column };

/// Visits the position in a column-major array of each element that the strides take.
template <class Visit>
void for_each_position(const Shape& shape, std::span<const Stride> strides, Major order, const Visit& visit) {
  Shape at = Shape::filled(shape.rank(), 0);
  for (std::uint64_t left = shape_of(strides).elements(); left > 0; --left) {
    std::uint64_t position = 0;
    for (std::size_t axis = shape.rank(); axis-- > 0;)
      position = position * shape[axis] + strides[axis].index(at[axis]);
    visit(position);
    for (std::size_t turn = 0; turn < shape.rank(); ++turn) {
      const std::size_t axis = order == Major::column ? turn : shape.rank() - 1 - turn;
      if (++at[axis] < strides[axis].count) break;
      at[axis] = 0;
    }
  }
}

/// Reads only what the strides take, and makes them fit the result.
Value read_part(const jld::PlainArray& array, std::vector<Stride>& strides) {
  std::vector<Stride> stored(strides.rbegin(), strides.rend());
  const auto values = std::make_shared<Values>(array.dataset.read_values(selection_of(stored)));
  Shape shape;
  for (Stride& stride : strides) {
    shape.push_back(stride.count);
    stride = {.count = stride.count, .keeps_axis = stride.keeps_axis};
  }
  return Value::array({array.type, shape, {values, values->bytes.data()}});
}

}  // namespace

bool is_julia_variable(const Object& object, std::string_view path) {
  return !jld::is_reserved(take_name(path)) && jld::is_julia_file(object);
}

void restate_for_julia(const Dataset& dataset, DatasetFacts& facts) {
  jld::Summary summary = jld::summarize(dataset);
  facts.contents.type_name = std::move(summary.type_name);
  facts.contents.is_null = false;
  facts.max_shape = facts.contents.shape = summary.shape.value_or(Shape());
  facts.chunks = jld::reversed(facts.chunks);
  // The dataset of anything else may hold only references to its parts.
  if (!jld::as_plain_array(dataset)) facts.size = facts.stored_size = std::nullopt;
}

JuliaExcerpt::JuliaExcerpt(const Object& variable, const Subscript& subscript) : variable_(variable) {
  const auto resolve = [&](const Shape& shape) {
    strides_ = with_context([&] { return variable.file_name() + ": " + variable.path(); },
                            [&] { return subscript.resolve(shape); });
  };
  const auto plain = variable.kind() == ObjectKind::dataset ? jld::as_plain_array(variable.as_dataset()) : std::nullopt;
  if (plain && !plain->shape.empty() && jld::reversed(plain->shape) == plain->dataset.shape() &&
      !plain->dataset.is_null()) {
    resolve(plain->shape);
    whole_ = read_part(*plain, strides_);
  } else {
    whole_ = jld::load(variable);
    resolve(shape_of(whole_));
  }
}

bool JuliaExcerpt::is_plain_text() const {
  const std::optional<jld::Numbers> numbers = whole_.numbers();
  return numbers ? numbers->type.type_class() != TypeClass::compound : whole_.kind() == Kind::string;
}

Value JuliaExcerpt::value() const {
  if (strides_.empty()) return whole_;
  const Shape shape = shape_of(strides_);
  if (shape == whole_.shape() && std::ranges::none_of(strides_, &Stride::descends)) return whole_;
  std::vector<Value> elements;
  for_each_position(whole_.shape(), strides_, Major::column, [&](std::size_t at) { elements.push_back(whole_[at]); });
  return shape.empty() ? elements[0] : Value::array(std::move(elements), shape);
}

void JuliaExcerpt::as_array(const std::function<void(const Excerpt&)>& use) const {
  const auto each = [&](const auto& visit) { for_each_position(shape_of(whole_), strides_, Major::row, visit); };
  const auto text_at = [&](std::size_t at) {
    const Value element = whole_.kind() == Kind::array ? whole_[at] : whole_;
    if (element.kind() < Kind::character || element.kind() > Kind::symbol) {
      fail(Errc::unsupported, "{}: {}: a {} is no array of numbers or strings, so use text or JSON",
           variable_.file_name(), variable_.path(), whole_.type_name());
    }
    return std::string(element.text());
  };
  const std::optional<jld::Numbers> numbers = whole_.numbers();
  std::size_t size = numbers ? numbers->type.size() : 1;
  if (!numbers) each([&](std::size_t at) { size = std::max(size, text_at(at).size()); });

  const Shape shape = shape_of(strides_);
  HeldArray held(variable_, numbers ? numbers->type : Datatype::fixed_string(size), shape);
  std::size_t done = 0;
  each([&](std::size_t at) {
    if (!numbers) return copy_bytes(as_bytes(text_at(at)), held.element(done++));
    copy_bytes({static_cast<const std::byte*>(numbers->data.get()) + at * size, size}, held.element(done++));
  });
  use(Excerpt(held, shape, Subscript("")));
}

}  // namespace pentad::cli
