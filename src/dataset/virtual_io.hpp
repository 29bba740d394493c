#pragma once

#include "dataset/dataset_access.hpp"

// Splits a call on a virtual dataset into calls on its sources, which convert straight between their own types and the
// caller's memory. Only sources that have selected elements are opened, and only a few at a time.
namespace pentad {

void read_virtual(const DatasetAccess& access, const Target& target, const Selection& selection);

/// Calls `step` on each source, and then throws if an element is mapped to none.
void write_virtual(const DatasetAccess& access, const Source& source, const Selection& selection,
                   void (DatasetAccess::*step)(const Source&, const Selection&) const);

}  // namespace pentad
