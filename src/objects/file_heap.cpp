#include "objects/file_heap.hpp"

#include <algorithm>

#include "format/reference.hpp"

namespace pentad {

Bytes FileHeap::object(format::GlobalHeapId id) {
  if (latest_ == nullptr || latest_->block.address != id.collection) {
    auto found = collections_.find(id.collection);
    if (found == collections_.end())
      found = collections_.emplace(id.collection, file_.global_heap.load(id.collection)).first;
    latest_ = found->second.get();
  }
  return latest_->object(id.index);
}

Bytes FileHeap::load_sequence(Bytes stored, std::size_t element_size) {
  Cursor in(stored, file_.transaction.widths(), "variable-length element");
  const std::uint64_t size = checked_multiply(in.u32(), element_size);
  const format::GlobalHeapId id = format::decode_global_heap_id(in);
  if (size == 0 || id.collection == 0) return {};
  const Bytes elements = object(id);
  if (elements.size() < size) in.corrupt("the heap has {} of its {} bytes", elements.size(), size);
  return elements.first(size);
}

void FileHeap::store_sequence(Bytes elements, std::size_t count, MutableBytes stored) {
  Encoder out(file_.transaction.widths());
  out.u32(count);
  // Even an empty string gets an object, or libhdf5 would read it as a null pointer.
  encode(out, file_.global_heap.add(elements));
  if (out.size() != stored.size()) fail(Errc::corrupt, "damaged datatype: its variable-length size is wrong");
  copy_bytes(out.view(), stored.data());
}

Reference FileHeap::load_reference(Bytes stored, ReferenceType::Form form) {
  Reference reference = format::decode_reference({stored, file_.transaction.widths(), "reference"}, form,
                                                 [&](format::GlobalHeapId id) { return object(id); });
  reference.origin = file_.identity;
  return reference;
}

void FileHeap::store_reference(const Reference& reference, ReferenceType::Form form, MutableBytes stored) {
  if (reference.region && std::ranges::count(reference.region->slices(), Slice::end, &Slice::stop) > 0) {
    fail(Errc::invalid_argument, "a reference's slices need stops, which Dataset::reference(selection) fills in");
  }
  file_.require_own(reference);
  store_loaded_reference(reference, form, stored);
}

void FileHeap::store_loaded_reference(const Reference& reference, ReferenceType::Form form, MutableBytes stored) {
  Encoder out(file_.transaction.widths());
  format::encode(out, reference, form, file_.format, [&](Bytes body) { return file_.global_heap.add(body); });
  if (out.size() > stored.size()) fail(Errc::corrupt, "damaged datatype: it is too small for its references");
  copy_bytes(out.view(), stored.data());
  zero_bytes(stored.subspan(out.size()));
}

}  // namespace pentad
