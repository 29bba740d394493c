#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "pentad/options.hpp"

namespace pentad {

class Dataset;
class File;

/// What becomes of a reference to an object that is not among those copied.
enum class OutsideReferences : std::uint8_t {
  /// Within one file it stays as it is. Between files its target is copied along.
  preserve,
  /// Its target is copied along, even within one file.
  copy_targets,
  /// Within one file it stays as it is. Between files it becomes null.
  null_between_files,
};

/// How a dataset's elements are stored. With neither chunks nor filters they are in one piece, unless they can grow.
struct Chunking {
  /// Chosen for you when filters or growth need chunks.
  Shape chunks;
  std::vector<Filter> filters;

  bool operator==(const Chunking&) const = default;
};

/// How far a copy has come. The totals grow when it meets objects that no link leads to.
struct CopyProgress {
  std::uint64_t objects = 0;
  std::uint64_t total_objects = 0;
  /// Of datasets, as the source stores them.
  std::uint64_t bytes = 0;
  std::uint64_t total_bytes = 0;
  /// The object under way, in the source. Empty if no link led to it.
  std::string_view path;
};

/// The callbacks run on the calling thread, with no lock held. They may throw to end the copy, and must not close
/// either file or change what is being copied.
struct CopyOptions {
  /// Copies a group's members, but not theirs.
  bool shallow = false;
  bool attributes = true;
  /// These two copy a link's target in place of the link. A link that leads nowhere stays a link.
  bool expand_soft_links = false;
  bool expand_external_links = false;

  /// A target that is copied along gets no name, and brings all that it holds or refers to.
  OutsideReferences outside_references = OutsideReferences::preserve;
  /// Makes a reference null, in place of failing, if its target is to be copied along but is deleted or damaged.
  bool null_broken_references = false;

  /// May change a dataset's chunks and filters, which start as the source's. Not called for a dataset that is scalar,
  /// null, virtual or stored externally.
  std::function<void(const Dataset& source, Chunking& chunking)> choose_chunking;
  /// The most bytes to rearrange at once, unless a few chunks take more. Where the old and new chunks are so unlike
  /// that this would mean decoding chunks again and again, the elements pass through a temporary file beside the copy.
  std::size_t working_memory = std::size_t{64} << 20;

  /// Called after each object, and after each few megabytes of a large one.
  std::function<void(const CopyProgress&)> progress;
};

/// Copies all of `source`, as `Group::copy` would, into a new file of the same format, with the root's attributes and
/// the user block. The copy has no unused space. `mode` is `create` or `overwrite`. If the copy fails, what is left at
/// `path` is not an HDF5 file, so it cannot be taken for a complete one.
File copy_file(const File& source, const std::filesystem::path& path, const CopyOptions& options = {},
               Mode mode = Mode::create);

}  // namespace pentad
