#pragma once

#include <optional>

#include "convert/c_references.hpp"
#include "residents.hpp"

namespace pentad::hdf5 {

/// For a transfer through `opening`. Nothing unless the memory holds `H5R_ref_t`s.
std::optional<CReferenceScope> reference_scope(const Datatype& memory, const std::shared_ptr<Opening>& opening);

/// A dataspace with the selection of a reference to part of `target`.
hid_t add_region(const Object& target, const Reference& reference);

}  // namespace pentad::hdf5
