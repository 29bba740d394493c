#include "convert/c_memory.hpp"

#include <cstring>
#include <new>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "convert/c_references.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

thread_local const CAllocator* current_allocator = nullptr;

void* allocate(std::size_t size) {
  const CAllocator* own = current_allocator;
  void* memory =
      own != nullptr && own->allocate != nullptr ? own->allocate(size, own->allocate_context) : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void release(void* memory) {
  if (memory == nullptr) return;
  const CAllocator* own = current_allocator;
  own != nullptr && own->free != nullptr ? own->free(memory, own->free_context) : std::free(memory);
}

// Members of packed compounds are not aligned.

struct CString {
  char* text;
};

SequenceView view_string(const void* container) {
  const auto* text = load_unaligned<CString>(static_cast<const std::byte*>(container)).text;
  return {text, text != nullptr ? std::strlen(text) : 0};
}

void* resize_string(void* container, std::size_t count, const Datatype& /*element*/, Arena* /*arena*/) {
  auto* text = static_cast<char*>(allocate(count + 1));
  text[count] = '\0';
  store_unaligned(static_cast<std::byte*>(container), CString{text});
  return text;
}

SequenceView view_sequence(const void* container) {
  const auto sequence = load_unaligned<CSequence>(static_cast<const std::byte*>(container));
  return {sequence.data, sequence.data != nullptr ? sequence.size : 0};
}

void* resize_sequence(void* container, std::size_t count, const Datatype& element, Arena* /*arena*/) {
  const std::size_t size = checked_multiply(count, element.size(), Errc::out_of_range);
  void* data = size > 0 ? allocate(size) : nullptr;
  if (size > 0 && (!element.is_plain() || has_gaps(element))) std::memset(data, 0, size);
  store_unaligned(static_cast<std::byte*>(container), CSequence{count, data});
  return data;
}

/// Most strings and sequences are short, and for those a call to `memcpy` costs more than the copying.
[[gnu::always_inline]] inline std::byte* duplicate(const std::byte* in, std::size_t size) {
  auto* const out = static_cast<std::byte*>(allocate(size));
  const auto copy_ends = [&]<std::size_t length>() {
    std::memcpy(out, in, length);
    std::memcpy(out + size - length, in + size - length, length);
  };
  if (size < 4 || size > 128) {
    std::memcpy(out, in, size);
  } else if (size <= 8) {
    copy_ends.template operator()<4>();
  } else if (size <= 16) {
    copy_ends.template operator()<8>();
  } else if (size <= 32) {
    copy_ends.template operator()<16>();
  } else if (size <= 64) {
    copy_ends.template operator()<32>();
  } else {
    copy_ends.template operator()<64>();
  }
  return out;
}

/// Gives elements that were copied byte for byte, and lie `stride` apart, variable-length data of their own.
void unshare(const Datatype& type, std::byte* elements, std::size_t count, std::size_t stride) {
  if (type.is_plain()) return;
  std::byte* const end = elements + count * stride;
  if (const auto* compound = type.as<CompoundType>()) {
    for (const Member& member : compound->members) unshare(member.type, elements + member.offset, count, stride);
  } else if (const auto* array = type.as<ArrayType>()) {
    const std::size_t size = array->element.size();
    for (; elements != end; elements += stride) unshare(array->element, elements, type.size() / size, size);
  } else if (const auto* sequence = type.as<SequenceType>(); sequence != nullptr && sequence->is_string) {
    for (; elements != end; elements += stride) {
      const SequenceView text = view_string(elements);
      if (text.data != nullptr)
        store_unaligned(elements, duplicate(static_cast<const std::byte*>(text.data), text.size + 1));
    }
  } else if (sequence != nullptr) {
    const std::size_t size = sequence->element.size();
    const bool is_nested = !sequence->element.is_plain();
    for (; elements != end; elements += stride) {
      const SequenceView held = view_sequence(elements);
      std::byte* const own =
          held.size > 0 ? duplicate(static_cast<const std::byte*>(held.data), held.size * size) : nullptr;
      store_unaligned(elements, CSequence{held.size, own});
      if (is_nested) unshare(sequence->element, own, held.size, size);
    }
  }
}

}  // namespace

const SequenceAccess c_string_access{view_string, resize_string};
const SequenceAccess c_sequence_access{view_sequence, resize_sequence};

CAllocatorScope::CAllocatorScope(const CAllocator& allocator) noexcept
    : outer_(std::exchange(current_allocator, &allocator)) {}

CAllocatorScope::~CAllocatorScope() { current_allocator = outer_; }

void copy_c_elements(const Datatype& type, const std::byte* in, std::byte* out, std::size_t count) {
  copy_bytes({in, count * type.size()}, out);
  unshare(type, out, count, type.size());
}

void free_c_elements(const Datatype& type, std::byte* elements, std::size_t count) noexcept {
  if (type.is_plain()) return;
  if (const auto* array = type.as<ArrayType>()) {
    return free_c_elements(array->element, elements, count * (type.size() / array->element.size()));
  }
  for (std::byte* element = elements; count-- > 0; element += type.size()) {
    if (const auto* compound = type.as<CompoundType>()) {
      for (const Member& member : compound->members) free_c_elements(member.type, element + member.offset, 1);
    } else if (const auto* sequence = type.as<SequenceType>()) {
      const CSequence held = sequence->is_string ? CSequence{0, load_unaligned<CString>(element).text}
                                                 : load_unaligned<CSequence>(element);
      if (held.data != nullptr) free_c_elements(sequence->element, static_cast<std::byte*>(held.data), held.size);
      release(held.data);
      zero_bytes({element, type.size()});
    } else if (is_c_reference(type)) {
      free_c_reference(element);
    }
  }
}

}  // namespace pentad
