#include "dataset/fill_value.hpp"

#include "dataset/transfer.hpp"
#include "model/storage_type.hpp"
#include "objects/file_heap.hpp"

namespace pentad {

void FillValue::spread(MutableBytes elements) const {
  if (element.empty() || type.is_plain()) return fill_elements(elements, element);
  const Datatype native = type.native();
  Arena arena;
  FileHeap heap(file);
  std::byte* value = construct_native(native, 1, arena).data();
  Conversion(type, native, Misfit::clamp).run({element.data(), 0}, {value, 0}, 1, {&heap, &arena});
  zero_bytes(elements);
  Conversion(native, type, Misfit::clamp)
      .run({value, 0}, {elements.data(), type.size()}, elements.size() / type.size(), {&heap});
}

}  // namespace pentad
