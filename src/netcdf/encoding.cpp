#include "netcdf/encoding.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"

namespace pentad::netcdf {
namespace {

constexpr double usual_chunk_bytes = 16 * mib;
constexpr std::size_t series_chunk_bytes = 4 * kib;
constexpr std::uint64_t largest_compact = 64 * kib;

bool is_too_large(const Shape& chunks, std::size_t element_size) {
  auto bytes = static_cast<double>(element_size);
  for (const std::uint64_t length : chunks) bytes *= static_cast<double>(length);
  return bytes > UINT32_MAX;
}

/// Programs and their users expect these very shapes: one record at a time, with the fixed dimensions all scaled by
/// one factor.
Shape default_chunks(const VariableNode& variable) {
  const std::size_t size = variable.type->size;
  const std::size_t rank = variable.dimensions.size();
  double fixed_axes = 0;
  float record_elements = 1;
  for (const DimensionNode* dimension : variable.dimensions) {
    if (dimension->is_unlimited) continue;
    ++fixed_axes;
    record_elements *= static_cast<float>(dimension->length);
  }
  const double room = usual_chunk_bytes / static_cast<double>(size);
  if (fixed_axes == 0) {
    const auto side = rank == 1 ? series_chunk_bytes / size
                                : static_cast<std::uint64_t>(std::pow(room, 1 / static_cast<double>(rank)));
    return Shape::filled(rank, std::max<std::uint64_t>(side, 1));
  }
  const double scale = std::pow(room / record_elements, 1 / fixed_axes);
  Shape chunks;
  for (const DimensionNode* dimension : variable.dimensions) {
    const std::uint64_t length = dimension->is_unlimited ? 1 : std::max<std::uint64_t>(dimension->length, 1);
    const auto whole = static_cast<double>(length);
    const auto wanted = static_cast<std::uint64_t>(std::clamp(scale * whole - 0.5, 1.0, whole));
    // The same number of chunks, with the least overhang.
    chunks.push_back(divide_up(length, divide_up(length, wanted)));
  }
  return chunks;
}

void check_chunks(const VariableNode& variable, const Shape& chunks) {
  const auto fits = [](std::uint64_t chunk, const DimensionNode* dimension) {
    return chunk > 0 && (dimension->is_unlimited || chunk <= dimension->length);
  };
  if (!std::ranges::equal(chunks, variable.dimensions, fits) || is_too_large(chunks, variable.type->size)) {
    refuse(Rule::bad_chunks, "chunks of {} do not suit {}", to_string(chunks), variable.name);
  }
}

void require_undecided(const FileNode& file, const VariableNode& variable) {
  file.require_hdf5("choice of encoding");
  if (variable.is_stored) refuse(Rule::late_definition, "{} is stored, so its encoding cannot change", variable.name);
}

void require_axes(const VariableNode& variable) {
  if (variable.dimensions.empty()) refuse(Rule::invalid, "the scalar {} cannot have chunks or filters", variable.name);
}

int pipeline_stage(const Filter& filter) {
  if (filter.id == fletcher32().id) return 0;
  return filter.id == shuffle().id ? 1 : 2;
}

int highest_precision(Quantizer method, TypeId type) {
  if (type != TypeId::float32 && type != TypeId::float64) return 0;
  if (method == Quantizer::bit_round) return type == TypeId::float32 ? 23 : 52;
  return type == TypeId::float32 ? 6 : 15;
}

}  // namespace

void use_chunks(VariableNode& variable) {
  variable.encoding.layout = Layout::chunked;
  if (variable.encoding.chunks.empty()) variable.encoding.chunks = default_chunks(variable);
}

Encoding Variable::encoding() const {
  const auto lock = inspect(*file_);
  return file_->loaded(*node_).encoding;
}

void Variable::set_filled(bool is_filled) const {
  const auto lock = redefine(*file_);
  if (is_hdf5(file_->format)) require_undecided(*file_, *node_);
  if (!is_filled && node_->type->id == TypeId::string) refuse(Rule::invalid, "strings are always filled");
  node_->is_filled = is_filled;
}

void Variable::set_layout(Layout layout, const Shape& chunks) const {
  const auto lock = redefine(*file_);
  require_undecided(*file_, *node_);
  Encoding& encoding = node_->encoding;
  if (layout == Layout::chunked) {
    require_axes(*node_);
    if (!chunks.empty()) {
      check_chunks(*node_, chunks);
      encoding.chunks = chunks;
    }
    return use_chunks(*node_);
  }
  if (layout == Layout::virtual_sources) refuse(Rule::invalid, "a variable cannot be made virtual");
  if (!encoding.filters.empty() || std::ranges::any_of(node_->dimensions, &DimensionNode::is_unlimited)) {
    refuse(Rule::invalid, "{} needs chunks, for its filters or to grow", node_->name);
  }
  if (layout == Layout::compact && node_->shape().elements() > largest_compact / node_->type->size) {
    refuse(Rule::variable_too_large, "{} is too large to be compact", node_->name);
  }
  encoding.layout = layout;
  encoding.chunks.clear();
}

void Variable::add_filter(const Filter& filter) const {
  const auto lock = redefine(*file_);
  require_undecided(*file_, *node_);
  require_axes(*node_);
  std::vector<Filter>& filters = node_->encoding.filters;
  if (const auto same = std::ranges::find(filters, filter.id, &Filter::id); same != filters.end()) {
    *same = filter;
  } else {
    filters.insert(std::ranges::upper_bound(filters, pipeline_stage(filter), {}, pipeline_stage), filter);
  }
  use_chunks(*node_);
}

void Variable::set_byte_order(std::optional<ByteOrder> order) const {
  const auto lock = redefine(*file_);
  require_undecided(*file_, *node_);
  if (!is_number(node_->type->id) || order == ByteOrder::vax) {
    refuse(Rule::invalid, "{} cannot have that byte order", node_->name);
  }
  node_->encoding.byte_order = order;
}

void Variable::set_quantization(Quantization quantization) const {
  const auto lock = redefine(*file_);
  require_undecided(*file_, *node_);
  if (quantization.method == Quantizer::none) {
    quantization.precision = 0;
  } else if (quantization.precision < 1 ||
             quantization.precision > highest_precision(quantization.method, node_->type->id)) {
    refuse(Rule::invalid, "{} cannot be quantized to a precision of {}", node_->name, quantization.precision);
  }
  node_->encoding.quantization = quantization;
}

void Variable::set_cache(const CacheSettings& settings) const {
  const auto lock = exclude(*file_);
  file_->require_hdf5("chunk cache");
  const bool is_share = settings.preemption >= 0 && settings.preemption <= 1;
  if (!is_share) refuse(Rule::invalid, "preemption runs from 0 to 1");
  file_->loaded(*node_).cache = settings;
  if (node_->is_stored) file_->backend->apply_cache(*node_);
}

std::optional<CacheSettings> Variable::cache() const {
  const auto lock = inspect(*file_);
  file_->require_hdf5("chunk cache");
  return node_->cache;
}

CacheCounters Variable::cache_counters() const {
  const auto lock = inspect(*file_);
  return node_->is_stored ? file_->backend->cache_counters(*node_) : CacheCounters();
}

}  // namespace pentad::netcdf
