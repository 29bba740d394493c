#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "pentad/datatype.hpp"

namespace pentad::netcdf {

/// The atomic types, with libnetcdf's numbers. A file numbers its own types from `first_user`.
enum class TypeId : int {
  none,
  int8,
  text,
  int16,
  int32,
  float32,
  float64,
  uint8,
  uint16,
  uint32,
  int64,
  uint64,
  string,
  first_user = 32,
};

enum class TypeKind : std::uint8_t { atomic, sequence = 13, opaque, enumeration, compound };

struct Field {
  std::string name;
  std::size_t offset = 0;
  TypeId type = TypeId::none;
  /// Empty unless the field is an array.
  Shape shape;
};

/// A type as it was when it was looked up.
struct Type {
  TypeId id = TypeId::none;
  TypeKind kind = TypeKind::atomic;
  std::string name;
  /// Of one element in memory.
  std::size_t size = 0;
  /// Of a sequence or an enumeration.
  TypeId base = TypeId::none;
  std::vector<Field> fields;
  std::vector<Enumerator> members;

  /// Set once the type has been used or stored. It takes no more fields or members from then on.
  bool is_complete = false;
  /// Of a complete type: an element as C holds it, with `char*` for a string and `nc_vlen_t` for a sequence.
  Datatype memory;
};

using TypePtr = std::shared_ptr<const Type>;

/// Null unless `id` is one of the twelve.
const TypePtr& atomic_type(TypeId id);

constexpr bool is_number(TypeId id) noexcept { return id > TypeId::none && id < TypeId::string && id != TypeId::text; }

}  // namespace pentad::netcdf
