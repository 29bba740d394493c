#pragma once

#include <span>

#include "dataset/read_job.hpp"

namespace pentad {

/// If the jobs' bytes are scattered and not yet in memory, asks for all of them at once. Read one by one, each would
/// wait for the disk in turn.
void prefetch(ChunkStore& store, std::span<const ReadJob> jobs);

}  // namespace pentad
