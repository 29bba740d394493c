#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/copy.hpp"
#include "convert/number_format.hpp"
#include "convert/step.hpp"
#include "model/type_forms.hpp"

namespace pentad {
namespace {

/// A source value, widened to 64 bits, and the bytes of the element that it becomes.
struct Entry {
  std::uint64_t key;
  std::uint64_t result;
};

/// Finds entries by index where the keys lie close together, as they nearly always do, and otherwise by search.
class EntryTable {
 public:
  explicit EntryTable(std::vector<Entry> entries) : entries_(std::move(entries)) {
    std::ranges::stable_sort(entries_, {}, signed_key);
    if (entries_.empty()) return;
    first_key_ = entries_.front().key;
    direct_.resize(std::min<std::uint64_t>(entries_.back().key - first_key_, 256 + 4 * entries_.size()) + 1);
    for (std::size_t i = 0; i < direct_.size(); ++i) direct_[i] = search(first_key_ + i);
  }
  EntryTable(const EntryTable&) = delete;
  EntryTable& operator=(const EntryTable&) = delete;
  ~EntryTable() = default;

  /// Null if there is none.
  const Entry* find(std::uint64_t key) const {
    return key - first_key_ < direct_.size() ? direct_[key - first_key_] : search(key);
  }

 private:
  static std::int64_t signed_key(const Entry& entry) { return static_cast<std::int64_t>(entry.key); }

  const Entry* search(std::uint64_t key) const {
    const auto entry = std::ranges::lower_bound(entries_, static_cast<std::int64_t>(key), {}, signed_key);
    return entry != entries_.end() && entry->key == key ? &*entry : nullptr;
  }

  std::vector<Entry> entries_;
  std::uint64_t first_key_ = 0;
  std::vector<const Entry*> direct_;
};

Datatype key_type(const Datatype& from) { return Datatype::integer(8, integer_form(from)->is_signed); }

class LookupStep final : public ConversionStep {
 public:
  LookupStep(const Datatype& from, Datatype to, std::vector<Entry> entries, Misfit misfit)
      : ConversionStep(misfit == Misfit::refuse),
        from_(from),
        to_(std::move(to)),
        widen_(from, key_type(from), misfit),
        table_(std::move(entries)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext&) const override {
    std::array<std::uint64_t, 512> values;
    auto* bytes = reinterpret_cast<std::byte*>(values.data());
    in_batches(from, to, count, values.size(), [&](StridedInput in, StridedOutput out, std::size_t size) {
      widen_.run(in, {bytes, 8}, size);
      for (std::size_t i = 0; i < size; ++i) {
        const Entry* entry = table_.find(values[i]);
        if (entry == nullptr && can_refuse()) refuse(i, element_at(in, i));
        // libhdf5 marks an unknown value with all ones.
        values[i] = entry != nullptr ? entry->result : ~std::uint64_t{0};
      }
      copy_strided({bytes, 8}, out, size, to_.size());
    });
  }

 private:
  [[noreturn]] void refuse(std::size_t index, const std::byte* element) const {
    std::string value = to_string(NumberFormat(from_).decode(element));
    if (const auto* source = from_.as<EnumType>()) {
      const auto member = std::ranges::find_if(source->members, [&](const Enumerator& candidate) {
        return std::ranges::equal(candidate.value, Bytes(element, from_.size()));
      });
      value += member == source->members.end() ? ", which has no name" : fmt::format(", named '{}'", member->name);
    }
    throw ValueError(index, fmt::format("{} has no member for the value {}", to_string(to_), value));
  }

  Datatype from_;
  Datatype to_;
  Conversion widen_;
  EntryTable table_;
};

/// The member's value as an element of `keys`, if that can hold it.
std::optional<std::uint64_t> key_of(const Enumerator& member, const Datatype& owner, const Datatype& keys) {
  std::uint64_t key = 0;
  const Number value = NumberFormat(owner).decode(member.value.data());
  return NumberFormat(keys).encode(value, reinterpret_cast<std::byte*>(&key)) ? std::optional(key) : std::nullopt;
}

/// Names with their signs and magnitudes.
std::multimap<std::string_view, std::pair<bool, Uint128>> values_by_name(const Datatype& type) {
  const NumberFormat format(type);
  std::multimap<std::string_view, std::pair<bool, Uint128>> values;
  for (const Enumerator& member : type.as<EnumType>()->members) {
    const Number value = format.decode(member.value.data());
    values.emplace(member.name, std::pair(value.is_negative, value.significand));
  }
  return values;
}

std::vector<Entry> match_members(const Datatype& from, const Datatype& to) {
  const Datatype keys = key_type(from);
  std::vector<Entry> entries;
  const auto add = [&](std::optional<std::uint64_t> key, const Enumerator& result) {
    if (key) entries.push_back({*key, load_uint(result.value.data(), to.size())});
  };

  const std::vector<Enumerator>& results = to.as<EnumType>()->members;
  if (const auto* source = from.as<EnumType>()) {
    std::map<std::string_view, const Enumerator*> by_name;
    for (const Enumerator& result : results) by_name.emplace(result.name, &result);
    for (const Enumerator& member : source->members) {
      if (const auto found = by_name.find(member.name); found != by_name.end())
        add(key_of(member, from, keys), *found->second);
    }
  } else {
    for (const Enumerator& result : results) add(key_of(result, to, keys), result);
  }
  return entries;
}

}  // namespace

Step plan_enumeration(const Datatype& from, const Datatype& to, Misfit misfit) {
  const bool is_by_name = from.type_class() == TypeClass::enumeration;
  if (is_by_name ? values_by_name(from) == values_by_name(to) : misfit == Misfit::clamp)
    return plan_number(from, to, misfit);
  if (to.size() > 8 || (is_by_name && from.size() > 8)) {
    fail(Errc::unsupported, "the members of enumerations wider than 64 bits cannot be matched");
  }
  return std::make_shared<LookupStep>(from, to, match_members(from, to), misfit);
}

}  // namespace pentad
