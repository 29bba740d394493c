#pragma once

#include <functional>
#include <optional>
#include <string>

#include "pentad/copy.hpp"
#include "pentad/netcdf.hpp"

namespace pentad::netcdf {

/// Writes all elements of `source` to the same places in `target`, a few chunks or megabytes at a time.
void copy_values(const Variable& source, const Variable& target);

/// May change the chunks and filters of the variable at `path`. Not called for a scalar.
using ChunkingChoice = std::function<void(const std::string& path, const Variable& source, Chunking& chunking)>;

/// Copies a group with all below it, or only one `variable` of it, to the same path in the new file `target`. With it
/// come the attributes of the groups around it, and the types, dimensions and coordinate variables that it uses.
void copy_part(const Group& group, const std::optional<Variable>& variable, const File& target,
               const ChunkingChoice& choose = {});

}  // namespace pentad::netcdf
