#pragma once

#include <cstddef>

#include "call.hpp"

// libnetcdf converts as C does, and reports afterwards whether a value was out of range.
namespace pentad::netcdf::c {

/// Returns `NC_ERANGE` if any number did not fit. Integers then wrap round.
int cast_numbers(TypeId from, const void* in, TypeId to, void* out, std::size_t count);

/// Whether every value is in range, so that the engine's own conversion gives the same result.
bool always_fits(TypeId from, TypeId to);

/// The type in which the caller holds elements of `stored`, having asked for `wanted`. Throws if there is no such
/// conversion.
TypeId memory_type(const Opening& opening, TypeId stored, nc_type wanted);

}  // namespace pentad::netcdf::c
