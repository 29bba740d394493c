#include <vector>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/step.hpp"

namespace pentad {
namespace {

class LoadSequenceStep final : public ConversionStep {
 public:
  LoadSequenceStep(const Datatype& from, SequenceType to, Step element)
      : ConversionStep(pentad::can_refuse(element)),
        stored_size_(from.size()),
        element_size_(from.as<SequenceType>()->element.size()),
        to_(std::move(to)),
        element_(std::move(element)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    for_each_element(from, to, count, [&](const std::byte* stored, std::byte* container) {
      const Bytes loaded = heap_of(context).load_sequence({stored, stored_size_}, element_size_);
      const std::size_t length = loaded.size() / element_size_;
      auto* elements = static_cast<std::byte*>(to_.access->resize(container, length, to_.element, context.arena));
      if (element_) {
        element_->run({loaded.data(), element_size_}, {elements, to_.element.size()}, length, context);
      } else {
        copy_bytes(loaded.first(length * element_size_), elements);
      }
    });
  }

 private:
  std::size_t stored_size_;
  std::size_t element_size_;
  SequenceType to_;
  Step element_;
};

class StoreSequenceStep final : public ConversionStep {
 public:
  StoreSequenceStep(SequenceType from, const Datatype& to, Step element)
      : ConversionStep(pentad::can_refuse(element)),
        from_(std::move(from)),
        stored_size_(to.size()),
        element_size_(to.as<SequenceType>()->element.size()),
        element_(std::move(element)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    Buffer scratch;
    for_each_element(from, to, count, [&](const std::byte* container, std::byte* stored) {
      const SequenceView view = from_.access->view(container);
      const auto* elements = static_cast<const std::byte*>(view.data);
      const std::size_t size = checked_multiply(view.size, element_size_, Errc::out_of_range);
      if (element_) {
        scratch.resize(size);
        zero_bytes(scratch);
        element_->run({elements, from_.element.size()}, {scratch.data(), element_size_}, view.size, context);
        elements = scratch.data();
      }
      heap_of(context).store_sequence({elements, size}, view.size, {stored, stored_size_});
    });
  }

 private:
  SequenceType from_;
  std::size_t stored_size_;
  std::size_t element_size_;
  Step element_;
};

/// From one container in memory to another.
class CopySequenceStep final : public ConversionStep {
 public:
  CopySequenceStep(SequenceType from, SequenceType to, Step element)
      : ConversionStep(pentad::can_refuse(element)),
        from_(std::move(from)),
        to_(std::move(to)),
        element_(std::move(element)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    for_each_element(from, to, count, [&](const std::byte* in, std::byte* out) {
      const SequenceView view = from_.access->view(in);
      const auto* source = static_cast<const std::byte*>(view.data);
      auto* elements = static_cast<std::byte*>(to_.access->resize(out, view.size, to_.element, context.arena));
      if (element_) {
        element_->run({source, from_.element.size()}, {elements, to_.element.size()}, view.size, context);
      } else {
        copy_bytes({source, view.size * to_.element.size()}, elements);
      }
    });
  }

 private:
  SequenceType from_;
  SequenceType to_;
  Step element_;
};

class ReferenceStep final : public ConversionStep {
 public:
  ReferenceStep(const Datatype& stored, bool loads)
      : ConversionStep(false), stored_size_(stored.size()), form_(stored.as<ReferenceType>()->form), loads_(loads) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    for_each_element(from, to, count, [&](const std::byte* in, std::byte* out) {
      if (loads_) {
        *reinterpret_cast<Reference*>(out) = heap_of(context).load_reference({in, stored_size_}, form_);
      } else {
        heap_of(context).store_reference(*reinterpret_cast<const Reference*>(in), form_, {out, stored_size_});
      }
    });
  }

 private:
  std::size_t stored_size_;
  ReferenceType::Form form_;
  bool loads_;
};

}  // namespace

void require_one_stored(bool is_source_stored, bool is_destination_stored) {
  if (is_source_stored == is_destination_stored) {
    fail(Errc::unsupported,
         "variable-length data and references convert between a file and memory, but both types are {}",
         is_source_stored ? "stored forms" : "in memory");
  }
}

HeapAccess& heap_of(const ConversionContext& context) {
  if (context.heap == nullptr) fail(Errc::invalid_argument, "variable-length data and references need a file");
  return *context.heap;
}

Step plan_sequence(const Datatype& from, const Datatype& to, Misfit misfit) {
  const SequenceType& source = *from.as<SequenceType>();
  const SequenceType& destination = *to.as<SequenceType>();
  if (source.access == nullptr) require_one_stored(true, destination.access == nullptr);
  Step element = plan_step(source.element, destination.element, misfit);
  if (source.access == nullptr) return std::make_shared<LoadSequenceStep>(from, destination, std::move(element));
  if (destination.access != nullptr) return std::make_shared<CopySequenceStep>(source, destination, std::move(element));
  return std::make_shared<StoreSequenceStep>(source, to, std::move(element));
}

Step plan_reference(const Datatype& from, const Datatype& to) {
  const auto is_stored = [](const Datatype& type) {
    return type.as<ReferenceType>()->form != ReferenceType::Form::in_memory;
  };
  require_one_stored(is_stored(from), is_stored(to));
  return std::make_shared<ReferenceStep>(is_stored(from) ? from : to, is_stored(from));
}

}  // namespace pentad
