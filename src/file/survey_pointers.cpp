#include "file/survey_pointers.hpp"

#include "format/reference.hpp"

namespace pentad {
namespace {

constexpr const char* collection_name = "global heap collection";

/// libhdf5 relies on more of a collection than Pentad needs to read it.
void verify_collection(const HeapCollection& collection, Widths widths) {
  Cursor in(collection.bytes, widths, collection_name);
  if (in.remaining() < format::smallest_collection) in.corrupt("libhdf5 refuses one of {} bytes", in.remaining());
  const std::size_t header_size = format::heap_header_size(widths);
  std::uint64_t used = header_size;
  for (const Bytes object : collection.objects) {
    if (object.data() != nullptr) used += format::heap_object_footprint(object.size(), widths);
  }
  if (used + header_size > in.remaining()) return;
  in.skip(used);
  const std::uint64_t rest = in.remaining();
  if (in.u16() != 0) in.corrupt("two objects have the same index");
  in.skip(6);
  if (const std::uint64_t free = in.length(); free < header_size || free > rest) {
    in.corrupt("it records {} free bytes, and has {}", free, rest);
  }
}

}  // namespace

const HeapCollection& PointerSurvey::load(Address collection) {
  if (!loaded_ || loaded_->block.address != collection) loaded_ = survey_.file().global_heap.load(collection);
  return *loaded_;
}

std::uint64_t PointerSurvey::require_object(Survey::ObjectId owner, format::GlobalHeapId id) {
  const auto [entry, is_new] = sizes_.try_emplace(id.collection);
  std::vector<std::uint64_t>& sizes = entry.value();
  if (is_new) {
    const Survey::Place place{owner, collection_name, id.collection};
    survey_.attempt(place, [&] {
      const HeapCollection& collection = load(id.collection);
      survey_.claim(owner, collection.block, collection_name);
      for (const Bytes object : collection.objects) sizes.push_back(object.data() == nullptr ? 0 : object.size() + 1);
      verify_collection(collection, survey_.file().transaction.widths());
    });
  }
  if (id.index >= sizes.size() || sizes[id.index] == 0) {
    fail(Errc::corrupt, "it needs object {} of the {} at {:#x}, which is lost", id.index, collection_name,
         id.collection);
  }
  return sizes[id.index] - 1;
}

Bytes PointerSurvey::heap_object(Survey::ObjectId owner, format::GlobalHeapId id) {
  survey_.spend(require_object(owner, id));
  return load(id.collection).object(id.index);
}

void PointerSurvey::follow(Survey::ObjectId owner, const Datatype& type, Bytes elements) {
  if (type.is_plain()) return;
  for (; elements.size() >= type.size(); elements = elements.subspan(type.size())) {
    followed_.clear();
    follow_element(owner, type, elements.first(type.size()));
  }
}

void PointerSurvey::follow_element(Survey::ObjectId owner, const Datatype& type, Bytes element) {
  if (type.is_plain()) return;
  const Widths widths = survey_.file().transaction.widths();
  if (const auto* sequence = type.as<SequenceType>()) {
    follow_sequence(owner, *sequence, {element, widths, "variable-length element"});
  } else if (const auto* reference = type.as<ReferenceType>()) {
    const Reference target = format::decode_reference({element, widths, "reference"}, reference->form,
                                                      [&](format::GlobalHeapId id) { return heap_object(owner, id); });
    if (target && target.file.empty()) survey_.follow_reference(owner, target.address);
  } else if (const auto* array = type.as<ArrayType>()) {
    for (Cursor in(element, widths, "array"); in.remaining() > 0;) {
      follow_element(owner, array->element, in.bytes(array->element.size()));
    }
  } else {
    for (const Member& member : type.as<CompoundType>()->members) {
      follow_element(owner, member.type, element.subspan(member.offset, member.type.size()));
    }
  }
}

void PointerSurvey::follow_sequence(Survey::ObjectId owner, const SequenceType& type, Cursor in) {
  const std::uint64_t size = checked_multiply(in.u32(), type.element.size());
  const format::GlobalHeapId id = format::decode_global_heap_id(in);
  if (id.collection == 0) return;
  if (const std::uint64_t stored = require_object(owner, id); stored < size) {
    in.corrupt("the heap has {} of its {} bytes", stored, size);
  }
  if (type.element.is_plain() || !followed_.emplace(id.collection, id.index, size, &type).second) return;

  survey_.spend(size);
  Cursor elements(load(id.collection).object(id.index).first(size), in.widths(), "variable-length data");
  const std::shared_ptr<const HeapCollection> kept = loaded_;
  while (elements.remaining() > 0) follow_element(owner, type.element, elements.bytes(type.element.size()));
}

}  // namespace pentad
