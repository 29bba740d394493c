#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "output.hpp"
#include "pentad/dataset.hpp"
#include "printer.hpp"
#include "walk.hpp"

// What `ls` finds out about each entry, and the two forms in which it shows that.

namespace pentad::cli {

/// Of a dataset or an attribute.
struct Contents {
  Datatype type;
  Shape shape;
  bool is_null = false;
  /// Set if the file's format has a name of its own for the type.
  std::string type_name;

  std::string shown_type() const { return type_name.empty() ? to_string(type) : type_name; }
};

struct DatasetFacts {
  Contents contents;
  Shape max_shape;
  Layout layout = Layout::contiguous;
  Shape chunks;
  std::vector<Filter> filters;
  std::vector<ExternalSegment> external_segments;
  std::vector<VirtualSource> virtual_sources;
  /// The names of a netCDF variable's dimensions.
  std::vector<std::string> dimensions;
  /// Unset if it does not fit in 64 bits.
  std::optional<std::uint64_t> size;
  /// Unset if the chunk index cannot be read.
  std::optional<std::uint64_t> stored_size;
};

struct AttributeFacts {
  std::string name;
  std::optional<Contents> contents;
  /// Already printed. Empty if it is left out.
  std::string value;
  std::string error;
};

struct DimensionFacts {
  std::string name;
  std::uint64_t length = 0;
  bool is_unlimited = false;
};

struct Facts {
  std::optional<DatasetFacts> dataset;
  std::optional<Datatype> named_type;
  /// Of a netCDF group.
  std::optional<std::vector<DimensionFacts>> dimensions;
  /// Set if they were asked for and can be listed.
  std::optional<std::vector<AttributeFacts>> attributes;
  /// The first failure, which leaves the rest incomplete.
  std::string error;
};

/// Nothing if it does not fit in 64 bits.
std::optional<std::uint64_t> logical_size(const Contents& contents);
/// Sets `facts.dataset`, and fills it as far as it gets before any failure.
void describe_dataset(const Dataset& dataset, Facts& facts);

class Listing {
 public:
  virtual ~Listing() = default;

  /// What to show of an attribute that has elements. Empty for nothing.
  virtual std::string short_value(const Readable& attribute, const Shape& shape, References& references) const = 0;
  virtual void add(const Entry& entry, const Facts& facts) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<Listing> tree_listing(Output& output);
std::unique_ptr<Listing> json_listing(Output& output);

}  // namespace pentad::cli
