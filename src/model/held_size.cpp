#include "model/held_size.hpp"

namespace pentad {

std::size_t held_size(const Datatype& type, Bytes elements) {
  if (type.is_plain()) return 0;
  if (const auto* array = type.as<ArrayType>()) return held_size(array->element, elements);
  std::size_t size = 0;
  for (; !elements.empty(); elements = elements.subspan(type.size())) {
    if (const auto* sequence = type.as<SequenceType>()) {
      const SequenceView view = sequence->access->view(elements.data());
      const Bytes held(static_cast<const std::byte*>(view.data), view.size * sequence->element.size());
      size += held.size() + held_size(sequence->element, held);
    } else if (const auto* compound = type.as<CompoundType>()) {
      for (const Member& member : compound->members) {
        size += held_size(member.type, elements.subspan(member.offset, member.type.size()));
      }
    }
  }
  return size;
}

}  // namespace pentad
