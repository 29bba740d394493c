#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "api/image.hpp"

namespace pentad {

/// Damages copies of a sound file. It finds the checksums by trying, so it shares no mistakes with the decoders.
class Mutator {
 public:
  explicit Mutator(Image sound);

  /// The same for the same seed.
  Image mutant(std::uint64_t seed) const;
  /// Overwrites a field, and mends the checksum that covers it.
  void set(Image& image, std::size_t position, std::uint64_t value, std::size_t width) const;

 private:
  struct Checksum {
    Extent covered;
    std::size_t position;
  };

  void find_checksum(std::size_t start);
  void change_field(Image& image, std::mt19937_64& random) const;

  Image sound_;
  std::size_t superblock_;
  std::vector<Checksum> checksums_;
  /// Where the structures with a signature begin.
  std::vector<std::size_t> structures_;
  /// The bytes that are not deep in padding.
  std::vector<std::size_t> targets_;
};

/// Checks, lists, reads and edits all of a file. It ignores each `Error` and `std::bad_alloc`, and carries on.
void exercise(Image& image);

}  // namespace pentad
