// Checks, lists, reads and edits a whole file.
#include <cstddef>
#include <cstdint>
#include <vector>

#include "api/mutator.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// Blind changes seldom get past a checksum, so some inputs are samples with their checksums mended.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  using pentad::Mutator;
  static const std::vector mutators{Mutator(pentad::sample("latest")), Mutator(pentad::sample("recorded_space"))};
  if (seed % 4 != 0) return LLVMFuzzerMutate(data, size, room);
  const pentad::Image image = mutators[seed / 4 % mutators.size()].mutant(seed).substr(0, room);
  pentad::copy_bytes(pentad::as_bytes(image), reinterpret_cast<std::byte*>(data));
  return image.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pentad::Image image(reinterpret_cast<const char*>(data), size);
  pentad::exercise(image);
  return 0;
}
