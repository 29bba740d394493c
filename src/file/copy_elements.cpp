#include "file/copy_elements.hpp"

#include <algorithm>

namespace pentad {
namespace {

constexpr std::uint64_t most_loaded = 1 * mib;
/// The least that an element is charged, since it may bring in a whole collection.
constexpr std::uint64_t least_load = 4 * kib;

}  // namespace

bool has_references(const Datatype& type) {
  if (type.is_plain()) return false;
  if (const auto* array = type.as<ArrayType>()) return has_references(array->element);
  if (const auto* sequence = type.as<SequenceType>()) return has_references(sequence->element);
  const auto* compound = type.as<CompoundType>();
  return compound == nullptr || std::ranges::any_of(compound->members, has_references, &Member::type);
}

Bytes ElementCopier::copy(const Datatype& from, const Datatype& to, Bytes elements) {
  if (from.is_plain()) return elements;
  const std::size_t count = elements.size() / from.size();
  result_.resize(count * to.size());
  zero_bytes(result_);
  for (std::size_t index = 0; index < count; ++index) {
    loaded_ += least_load;
    if (!from_heap_ || loaded_ > most_loaded) {
      from_heap_.emplace(source_);
      loaded_ = 0;
    }
    copy_one(from, to, elements.subspan(index * from.size(), from.size()),
             MutableBytes(result_).subspan(index * to.size(), to.size()));
  }
  return result_;
}

void ElementCopier::copy_run(const Datatype& from, const Datatype& to, Bytes in, std::byte* out) {
  for (; in.size() >= from.size(); in = in.subspan(from.size()), out += to.size()) {
    copy_one(from, to, in.first(from.size()), {out, to.size()});
  }
}

void ElementCopier::copy_one(const Datatype& from, const Datatype& to, Bytes in, MutableBytes out) {
  if (from.is_plain()) return copy_bytes(in, out.data());
  if (const auto* reference = from.as<ReferenceType>()) return copy_reference(reference->form, in, out);
  if (const auto* array = from.as<ArrayType>()) {
    return copy_run(array->element, to.as<ArrayType>()->element, in, out.data());
  }
  if (const auto* sequence = from.as<SequenceType>()) {
    return copy_sequence(sequence->element, to.as<SequenceType>()->element, in, out);
  }
  const Member* copied = to.as<CompoundType>()->members.data();
  for (const Member& member : from.as<CompoundType>()->members) {
    copy_one(member.type, copied->type, in.subspan(member.offset, member.type.size()),
             out.subspan(copied->offset, copied->type.size()));
    ++copied;
  }
}

void ElementCopier::copy_sequence(const Datatype& from, const Datatype& to, Bytes in, MutableBytes out) {
  // libhdf5 tells a null string from an empty one.
  Cursor pointer(in, source_.transaction.widths(), "variable-length element");
  pointer.u32();
  if (format::decode_global_heap_id(pointer).collection == 0) return;

  Bytes elements = from_heap_->load_sequence(in, from.size());
  loaded_ += elements.size();
  const std::size_t count = elements.size() / from.size();
  Buffer copied;
  if (!from.is_plain()) {
    copied = Buffer::zeroed(count * to.size());
    copy_run(from, to, elements, copied.data());
    elements = copied;
  }
  const std::shared_lock gate = destination_.begin_change();
  to_heap_.store_sequence(elements, count, out);
}

void ElementCopier::copy_reference(ReferenceType::Form form, Bytes in, MutableBytes out) {
  Reference reference = from_heap_->load_reference(in, form);
  if (reference && reference.file.empty()) reference.address = retarget_(reference.address);
  if (!reference) return;
  const std::shared_lock gate = destination_.begin_change();
  to_heap_.store_loaded_reference(reference, form, out);
}

}  // namespace pentad
