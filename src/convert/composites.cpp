#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/copy.hpp"
#include "convert/step.hpp"
#include "model/type_forms.hpp"

namespace pentad {
namespace {

/// How many elements stay in the first-level cache while their parts are converted one after another.
std::size_t batch_for(StridedInput from, StridedOutput to) {
  return std::max<std::size_t>(16, 16 * kib / (from.stride + to.stride + 1));
}

/// A member, or several adjacent ones that are copied.
struct Part {
  std::size_t from_offset;
  std::size_t to_offset;
  /// In the output.
  std::size_t size;
  Step step;
  /// For errors. Empty if there is none.
  std::string name;
};

std::string member_context(std::string_view name) { return fmt::format("member '{}'", name); }

class PartsStep final : public ConversionStep {
 public:
  explicit PartsStep(std::vector<Part> parts)
      : ConversionStep(std::ranges::any_of(parts, pentad::can_refuse, &Part::step)), parts_(std::move(parts)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    const std::size_t batch = parts_.size() == 1 ? count : batch_for(from, to);
    in_batches(from, to, count, batch, [&](StridedInput in, StridedOutput out, std::size_t size) {
      for (const Part& part : parts_) {
        run_part(part, {in.data + part.from_offset, in.stride}, {out.data + part.to_offset, out.stride}, size, context);
      }
    });
  }

 private:
  static void run_part(const Part& part, StridedInput from, StridedOutput to, std::size_t count,
                       const ConversionContext& context) {
    if (!part.step) return copy_strided(from, to, count, part.size);
    try {
      part.step->run(from, to, count, context);
    } catch (Error& error) {
      if (!part.name.empty()) error.add_context(member_context(part.name));
      throw;
    }
  }

  std::vector<Part> parts_;
};

Step plan_parts(std::vector<Part> parts, const Datatype& from, const Datatype& to) {
  std::ranges::sort(parts, {}, &Part::to_offset);
  std::vector<Part> merged;
  for (Part& part : parts) {
    Part* last = merged.empty() ? nullptr : &merged.back();
    if (last != nullptr && !last->step && !part.step && last->from_offset + last->size == part.from_offset &&
        last->to_offset + last->size == part.to_offset) {
      last->size += part.size;
    } else {
      merged.push_back(std::move(part));
    }
  }
  if (merged.size() == 1 && !merged[0].step && merged[0].size == from.size() && merged[0].size == to.size())
    return nullptr;
  return std::make_shared<PartsStep>(std::move(merged));
}

class ArrayStep final : public ConversionStep {
 public:
  ArrayStep(Step element, std::size_t length, std::size_t from_element_size, std::size_t to_element_size)
      : ConversionStep(element->can_refuse()),
        element_(std::move(element)),
        length_(length),
        from_size_(from_element_size),
        to_size_(to_element_size) {}

  // Of the three ways to walk the elements, takes the one with the longest runs.
  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    if (from.stride == length_ * from_size_ && to.stride == length_ * to_size_) {
      run_adjacent(from.data, to.data, count, context);
    } else if (length_ >= std::min<std::size_t>(count, 32)) {
      for_each_element(from, to, count,
                       [&](const std::byte* in, std::byte* out) { run_adjacent(in, out, 1, context); });
    } else {
      in_batches(from, to, count, batch_for(from, to), [&](StridedInput in, StridedOutput out, std::size_t size) {
        for (std::size_t i = 0; i < length_; ++i) {
          element_->run({in.data + i * from_size_, in.stride}, {out.data + i * to_size_, out.stride}, size, context);
        }
      });
    }
  }

 private:
  void run_adjacent(const std::byte* from, std::byte* to, std::size_t count, const ConversionContext& context) const {
    try {
      element_->run({from, from_size_}, {to, to_size_}, count * length_, context);
    } catch (ValueError& error) {
      error.index /= length_;
      throw;
    }
  }

  Step element_;
  std::size_t length_;
  std::size_t from_size_;
  std::size_t to_size_;
};

Step plan_repeated(const Datatype& from, const Datatype& to, std::size_t length, Misfit misfit) {
  Step element = plan_step(from, to, misfit);
  return element ? std::make_shared<ArrayStep>(std::move(element), length, from.size(), to.size()) : nullptr;
}

/// An array of arrays as one array.
ArrayType flattened(const Datatype& type) {
  ArrayType flat{type};
  while (const auto* array = flat.element.as<ArrayType>()) {
    flat.shape.append(array->shape);
    flat.element = Datatype(array->element);
  }
  return flat;
}

/// Ignores its input, and writes a float's zero.
class ZeroStep final : public ConversionStep {
 public:
  explicit ZeroStep(const Datatype& type) : ConversionStep(false), zero_(type.size()) {
    const std::byte integer{0};
    Conversion(Datatype(), type).run({&integer, 1}, {zero_.data(), zero_.size()}, 1);
  }

  void run(StridedInput /*from*/, StridedOutput to, std::size_t count, const ConversionContext&) const override {
    copy_strided({zero_.data(), 0}, to, count, zero_.size());
  }

 private:
  std::vector<std::byte> zero_;
};

}  // namespace

Step plan_compound(const Datatype& from, const Datatype& to, Misfit misfit) {
  std::map<std::string_view, const Member*> sources;
  for (const Member& member : from.as<CompoundType>()->members) sources.emplace(member.name, &member);

  std::vector<Part> parts;
  for (const Member& member : to.as<CompoundType>()->members) {
    const auto found = sources.find(member.name);
    if (found == sources.end()) {
      if (misfit == Misfit::clamp) continue;
      fail(Errc::type_mismatch, "there is no member '{}' in {}", member.name, to_string(from));
    }
    const Member& source = *found->second;
    Step step = with_context([&] { return member_context(member.name); },
                             [&] { return plan_step(source.type, member.type, misfit); });
    parts.push_back({source.offset, member.offset, member.type.size(), std::move(step), member.name});
  }
  return plan_parts(std::move(parts), from, to);
}

Step plan_array(const Datatype& from, const Datatype& to, Misfit misfit) {
  const ArrayType source = flattened(from);
  const ArrayType destination = flattened(to);
  if (source.shape != destination.shape) refuse_types(from, to);
  return plan_repeated(source.element, destination.element, source.shape.elements(), misfit);
}

Step plan_complex(const Datatype& from, const Datatype& to, Misfit misfit) {
  const std::optional<ComplexForm> source = complex_form(from);
  const std::optional<ComplexForm> destination = complex_form(to);
  const auto is_packed = [](const std::optional<ComplexForm>& form, const Datatype& type) {
    return form && form->real_offset == 0 && type.size() == 2 * form->part.size();
  };
  if (is_packed(source, from) && is_packed(destination, to))
    return plan_repeated(source->part, destination->part, 2, misfit);

  // A real number is its own real part.
  const ComplexForm in = source.value_or(ComplexForm{from});
  const ComplexForm out = destination.value_or(ComplexForm{to});
  const Step step = plan_step(in.part, out.part, misfit);
  std::vector<Part> parts{{in.real_offset, out.real_offset, out.part.size(), step}};
  if (destination) {
    parts.push_back({in.imaginary_offset, out.imaginary_offset, out.part.size(),
                     source ? step : std::make_shared<ZeroStep>(out.part)});
  }
  return plan_parts(std::move(parts), from, to);
}

}  // namespace pentad
