#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pentad/copy.hpp"

namespace pentad::cli {

/// What `--chunks` and `--filters` ask of each dataset.
class ChunkingRules {
 public:
  /// Throws `UsageError` if the text is malformed.
  ChunkingRules(std::span<const std::string> chunks, const std::optional<std::string>& filters);

  void apply(const std::string& path, const Shape& shape, std::size_t element_size, Chunking& chunking);
  /// Throws if a `--chunks` has suited no dataset, since that is most likely a slip.
  void require_all_used() const;

 private:
  struct ChunkRule {
    std::string text;
    /// Empty for every dataset that the shape suits.
    std::string dataset;
    /// Empty to have it chosen.
    Shape shape;
    bool is_used = false;
  };

  std::vector<ChunkRule> rules_;
  std::optional<std::vector<Filter>> filters_;
};

}  // namespace pentad::cli
