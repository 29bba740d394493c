#pragma once

#include <deque>
#include <string>

#include "base/bytes.hpp"
#include "convert/conversion.hpp"

namespace pentad {

/// A stored sequence is a count and an index into `objects`. A stored reference is an address.
class FakeHeap final : public HeapAccess {
 public:
  Bytes load_sequence(Bytes stored, std::size_t element_size) override {
    return as_bytes(objects.at(load_uint(&stored[4], 4))).first(load_uint(stored.data(), 4) * element_size);
  }

  void store_sequence(Bytes elements, std::size_t count, MutableBytes stored) override {
    store_uint(stored.data(), count, 4);
    store_uint(&stored[4], objects.size(), 4);
    objects.emplace_back(as_text(elements));
  }

  Reference load_reference(Bytes stored, ReferenceType::Form /*form*/) override {
    return {.address = load_uint(stored.data(), stored.size())};
  }

  void store_reference(const Reference& reference, ReferenceType::Form /*form*/, MutableBytes stored) override {
    store_uint(stored.data(), reference.address, stored.size());
  }

  std::deque<std::string> objects;
};

}  // namespace pentad
