#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "objects/dense_messages.hpp"
#include "objects/object_header.hpp"

namespace pentad {

/// An object's links or attributes, whether they are in its header or in dense storage. Messages are valid until the
/// next call. Not thread-safe.
class NamedMessages {
 public:
  /// More than `most_compact` messages move to dense storage.
  NamedMessages(FileState& file, ObjectHeader& header, const format::CollectionKind& kind, std::size_t most_compact);

  bool tracks_order() const noexcept { return info_.tracks_order; }

  bool is_dense() { return dense() != nullptr; }
  std::uint64_t size();
  std::optional<NamedMessage> find(std::string_view name);
  /// In no particular order.
  void for_each(FunctionRef<void(NamedMessage)> visit);
  void for_each_block(BlockVisitor visit);

  /// The order for the next new message. Throws if the format can count no further.
  std::uint64_t take_order();
  /// The name must not be there yet. Neither it nor the body may point into this storage.
  /// With `stays_compact`, it is not their number that moves the messages out of the header.
  void insert(std::string_view name, NamedMessage message, bool stays_compact = false);
  /// The name must be there.
  void remove(std::string_view name);
  /// The name must be there. Filling in the latest message takes no further space.
  void replace(std::string_view name, NamedMessage message);

  /// Stores dense storage and notes it in the header. Returns whether to call it again after the round.
  bool write_out();

 private:
  DenseMessages* dense();
  NamedMessage message_at(std::size_t position);
  std::string_view name_at(std::size_t position);
  std::optional<std::size_t> position_of(std::string_view name);
  void index_names();
  void rebuild();
  void release_dense();
  void store_info();

  FileState& file_;
  ObjectHeader& header_;
  const format::CollectionKind& kind_;
  std::size_t most_compact_;
  format::CollectionInfo info_;
  std::unique_ptr<DenseMessages> dense_;
  /// Name hashes and positions, sorted, for a header with many messages.
  std::vector<std::pair<std::uint32_t, std::size_t>> by_hash_;
  std::optional<std::uint32_t> indexed_revision_;
  Buffer last_shared_;
  bool changed_ = false;
};

}  // namespace pentad
