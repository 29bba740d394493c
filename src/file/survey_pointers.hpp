#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "file/survey.hpp"

namespace pentad {

/// Follows what stored elements point to: variable-length data in the global heap, and the targets of references.
class PointerSurvey {
 public:
  explicit PointerSurvey(Survey& survey) : survey_(survey) {}

  /// Throws at the first element that points to nothing.
  void follow(Survey::ObjectId owner, const Datatype& type, Bytes elements);
  /// Valid until the next call.
  Bytes heap_object(Survey::ObjectId owner, format::GlobalHeapId id);

 private:
  void follow_element(Survey::ObjectId owner, const Datatype& type, Bytes element);
  void follow_sequence(Survey::ObjectId owner, const SequenceType& type, Cursor in);
  /// Returns the object's size.
  std::uint64_t require_object(Survey::ObjectId owner, format::GlobalHeapId id);
  const HeapCollection& load(Address collection);

  Survey& survey_;
  /// For each collection, one more than the size of each object, or zero where there is none. Empty if it is damaged.
  /// So a collection is read once, in whatever order the elements point into it.
  tsl::robin_map<Address, std::vector<std::uint64_t>, AddressHash> sizes_;
  std::shared_ptr<const HeapCollection> loaded_;
  /// The nested sequences of the current element that have been followed, since they may be shared.
  std::set<std::tuple<Address, std::uint32_t, std::uint64_t, const SequenceType*>> followed_;
};

}  // namespace pentad
