#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pentad/dataset.hpp"
#include "pentad/netcdf/attributes.hpp"
#include "pentad/options.hpp"

namespace pentad::netcdf {

struct VariableNode;

/// Ways to zero the bits of floats that lie below their precision, so that they compress better.
enum class Quantizer : std::uint8_t { none, bit_groom, granular_bit_round, bit_round };

struct Quantization {
  Quantizer method = Quantizer::none;
  /// The significant digits to keep, or bits for `bit_round`.
  int precision = 0;
};

/// How a variable's elements are kept. In a classic file they are contiguous, and the rest is unset.
struct Encoding {
  Layout layout = Layout::contiguous;
  /// Empty unless the layout is chunked.
  Shape chunks;
  std::vector<Filter> filters;
  /// This machine's unless set.
  std::optional<ByteOrder> byte_order;
  Quantization quantization;
};

/// An array whose axes are dimensions. See `Readable` for reading, and `File` for what all handles share.
class Variable final : public Readable {
 public:
  /// Its place among the variables of its group.
  int id() const noexcept;
  std::string name() const;
  void rename(std::string_view name) const;
  const TypePtr& netcdf_type() const noexcept;
  Datatype type() const override;
  const std::vector<int>& dimension_ids() const noexcept;
  /// The lengths of its dimensions.
  Shape shape() const;
  /// `unlimited` for each dimension that is.
  Shape max_shape() const;
  Attributes attributes() const;

  /// Records that only other variables have reached read as the fill value. Of such a variable, and in a classic file,
  /// `Target::part` is not supported; of such a variable, neither are points, regions and blocks.
  void read_into(const Target& memory, const Selection& selection = {}) const override;
  using Readable::read_into;
  /// Slices that reach beyond an unlimited dimension lengthen it. One without a stop reaches as far as the data does,
  /// if that has an axis for each slice.
  void write(const Input& data, const Selection& selection = {}) const;

  /// `_FillValue`, or else the type's default.
  Elements fill_value() const;
  /// Whether unwritten elements hold the fill value.
  bool is_filled() const;
  Encoding encoding() const;
  /// The HDF5 dataset that holds it, to look at and not to change. Nothing in a classic file, or until it is stored.
  std::optional<Dataset> dataset() const;

  // These need netCDF-4, except for the first, and must come before the next read, write, flush or `File::commit`.

  void set_filled(bool is_filled) const;
  /// Empty `chunks` leave the choice to the library.
  void set_layout(Layout layout, const Shape& chunks = {}) const;
  /// Replaces any filter with the same ID. A checksum and a shuffle go ahead of the others, as in libnetcdf.
  void add_filter(const Filter& filter) const;
  void set_byte_order(std::optional<ByteOrder> order) const;
  void set_quantization(Quantization quantization) const;

  /// As for a `Dataset`. These need netCDF-4.
  void set_cache(const CacheSettings& settings) const;
  /// Nothing unless this variable or its file was given settings.
  std::optional<CacheSettings> cache() const;
  CacheCounters cache_counters() const;

 private:
  friend class Group;
  Variable(std::shared_ptr<FileNode> file, VariableNode& node) noexcept : file_(std::move(file)), node_(&node) {}

  std::shared_ptr<FileNode> file_;
  VariableNode* node_;
};

}  // namespace pentad::netcdf
