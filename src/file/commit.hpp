#pragma once

#include <span>

#include "objects/file_state.hpp"

namespace pentad {

/// Publishes every changed object, in rounds that keep these true at each instant:
///
/// 1. An object's stored link count is at least the number of stored links to it.
/// 2. A link that was moved can be reached by its old name or its new one.
///
/// `deleted` are the headers of published objects that are gone. The caller holds the gate alone.
void commit_changes(FileState& file, std::span<const Address> deleted, bool sync);

/// Spoils a deleted object's header, so that a reference to it is an error and not a view of reused space.
void spoil_header(Transaction& file, Address header);

}  // namespace pentad
