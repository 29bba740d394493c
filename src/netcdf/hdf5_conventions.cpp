#include "netcdf/hdf5_conventions.hpp"

#include <algorithm>

#include "api/scale_attributes.hpp"

namespace pentad::netcdf {

bool is_reserved_attribute(std::string_view name) {
  using namespace hdf5_name;
  static constexpr std::string_view reserved[] = {scale_attribute::kind,
                                                  scale_attribute::name,
                                                  scale_attribute::users,
                                                  scale_attribute::scales,
                                                  dimension_id,
                                                  dimension_ids,
                                                  classic_model,
                                                  provenance,
                                                  "_SuperblockVersion",
                                                  "_Format",
                                                  "_Codecs",
                                                  "_ARRAY_DIMENSIONS",
                                                  "_IsNetcdf4",
                                                  "_nczarr_attr",
                                                  "_nczarr_group",
                                                  "_nczarr_array",
                                                  "_nczarr_superblock"};
  return std::ranges::find(reserved, name) != std::end(reserved);
}

std::string_view attribute_for(Quantizer method) {
  if (method == Quantizer::bit_groom) return "_QuantizeBitGroomNumberOfSignificantDigits";
  if (method == Quantizer::bit_round) return "_QuantizeBitRoundNumberOfSignificantBits";
  return "_QuantizeGranularBitRoundNumberOfSignificantDigits";
}

const TypePtr& atomic_type_like(const Datatype& type) {
  using enum TypeId;
  const auto* integer = type.as<IntegerType>();
  if (integer == nullptr && type.type_class() != TypeClass::floating) return atomic_type(none);
  const std::size_t size = integer != nullptr ? (integer->bits.precision + 7U) / 8 : type.size();
  if (size > 8) return atomic_type(none);
  if (integer == nullptr) return atomic_type(size <= 4 ? float32 : float64);
  if (integer->is_signed) return atomic_type(size <= 1 ? int8 : size == 2 ? int16 : size <= 4 ? int32 : int64);
  return atomic_type(size <= 1 ? uint8 : size == 2 ? uint16 : size <= 4 ? uint32 : uint64);
}

Datatype in_order(const Type& type, ByteOrder order) {
  if (!is_number(type.id) || order == ByteOrder::little) return type.memory;
  const auto* integer = type.memory.as<IntegerType>();
  return integer != nullptr ? Datatype::integer(type.size, integer->is_signed, order)
                            : Datatype::floating(type.size, order);
}

Datatype stored_text(std::size_t size) {
  return Datatype::fixed_string(size, StringPadding::null_terminated, Charset::ascii);
}

}  // namespace pentad::netcdf
