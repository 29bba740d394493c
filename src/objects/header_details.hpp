#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/fill_message.hpp"
#include "objects/stored_object.hpp"

// What a header says that reading and writing the object do not depend on.
namespace pentad {

/// Empty if there is none.
std::string comment_of(StoredObject& object);
/// An empty comment removes it. The caller holds the gate.
void set_comment(StoredObject& object, std::string_view comment);

struct HeaderSummary {
  format::HeaderPrefix prefix;
  /// Access, modification, change and birth, in seconds since 1970. Zero where the header does not say.
  std::array<std::uint32_t, 4> times{};
  std::size_t messages = 0;
  /// As of the last time that it was stored.
  std::size_t chunks = 0;
  std::uint64_t size = 0;
  std::uint64_t message_bytes = 0;
  /// Bit n is set if there is a message of type n.
  std::uint64_t types_present = 0;
  std::uint64_t types_shared = 0;
};
HeaderSummary summarize_header(StoredObject& object);

/// A dataset's fill value as its maker gave it.
struct FillRecord {
  /// One stored element, or empty if none was given.
  Buffer value;
  std::optional<format::FillSettings> settings;
};
FillRecord fill_record_of(StoredObject& dataset);
/// For the header of a new dataset, whose allocation time stays. Pentad fills regardless; this tells other writers what
/// to do.
void record_fill_settings(ObjectHeader& header, Widths widths, format::FillSettings settings);

}  // namespace pentad
