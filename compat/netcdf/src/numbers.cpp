#include "numbers.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "base/bytes.hpp"

namespace pentad::netcdf::c {
namespace {

/// Calls `visit` with a number of the type.
template <class Visit>
auto with_number(TypeId type, const Visit& visit) {
  switch (type) {
    case TypeId::int8: return visit(std::int8_t{});
    case TypeId::int16: return visit(std::int16_t{});
    case TypeId::int32: return visit(std::int32_t{});
    case TypeId::int64: return visit(std::int64_t{});
    case TypeId::uint8: return visit(std::uint8_t{});
    case TypeId::uint16: return visit(std::uint16_t{});
    case TypeId::uint32: return visit(std::uint32_t{});
    case TypeId::uint64: return visit(std::uint64_t{});
    case TypeId::float32: return visit(float{});
    default: return visit(double{});
  }
}

template <class To, class From>
To cast(From value, bool& misfit) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::integral<From>) {
    if constexpr (std::integral<To>) misfit |= !std::in_range<To>(value);
    return static_cast<To>(value);
  } else if constexpr (std::integral<To>) {
    const double wide = value;
    misfit |= wide < static_cast<double>(Limits::min()) || wide > static_cast<double>(Limits::max());
    // C leaves the cast undefined outside the type's range.
    if (std::same_as<To, std::uint64_t> && wide >= 0x1p63 && wide < 0x1p64) return static_cast<To>(wide);
    return std::fabs(wide) < 0x1p63 ? static_cast<To>(static_cast<std::int64_t>(wide)) : Limits::min();
  } else {
    if constexpr (sizeof(To) < sizeof(From)) misfit |= std::fabs(value) > Limits::max();
    return static_cast<To>(value);
  }
}

template <class From, class To>
int cast_all(const std::byte* in, std::byte* out, std::size_t count) {
  bool misfit = false;
  for (std::size_t index = 0; index < count; ++index) {
    store_unaligned(out + index * sizeof(To), cast<To>(load_unaligned<From>(in + index * sizeof(From)), misfit));
  }
  return misfit ? NC_ERANGE : NC_NOERR;
}

}  // namespace

int cast_numbers(TypeId from, const void* in, TypeId to, void* out, std::size_t count) {
  const auto run_loop = with_number(
      from, [&]<class From>(From) { return with_number(to, []<class To>(To) { return &cast_all<From, To>; }); });
  return run_loop(static_cast<const std::byte*>(in), static_cast<std::byte*>(out), count);
}

bool always_fits(TypeId from, TypeId to) {
  if (from == to || to == TypeId::float64) return true;
  const auto* source = atomic_type(from)->memory.as<IntegerType>();
  const auto* target = atomic_type(to)->memory.as<IntegerType>();
  if (source == nullptr || target == nullptr) return source != nullptr;
  return source->bits.precision < target->bits.precision && (target->is_signed || !source->is_signed);
}

TypeId memory_type(const Opening& opening, TypeId stored, nc_type wanted) {
  const TypeId type = type_id(wanted);
  if (type == TypeId::none || type == stored) return stored;
  require(type != TypeId::text && stored != TypeId::text, NC_ECHAR);
  require(is_number(type) && is_number(stored), NC_EBADTYPE);
  // The first formats leave it to the program whether bytes have a sign.
  const bool has_plain_bytes = opening.is_strict() && opening.file.format() != Format::cdf5;
  return has_plain_bytes && stored == TypeId::int8 && type == TypeId::uint8 ? stored : type;
}

}  // namespace pentad::netcdf::c
