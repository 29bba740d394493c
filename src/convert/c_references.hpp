#pragma once

#include <memory>
#include <string>

#include "convert/conversion.hpp"
#include "pentad/reference.hpp"

// References as C programs hold them since HDF5 1.12: an `H5R_ref_t`, which points to a `CReference` that it owns.
namespace pentad {

/// The file that a reference was made in or read from. A front end derives from it to keep that file open.
struct ReferenceOrigin {
  ReferenceOrigin(const void* its_identity, std::string its_name) noexcept
      : identity(its_identity), name(std::move(its_name)) {}
  ReferenceOrigin(const ReferenceOrigin&) = delete;
  ReferenceOrigin& operator=(const ReferenceOrigin&) = delete;
  virtual ~ReferenceOrigin() = default;

  /// The same for all opens of one file.
  const void* identity;
  std::string name;
};

struct CReference {
  Reference target;
  /// Null if it was read outside a `CReferenceScope`.
  std::shared_ptr<const ReferenceOrigin> origin;
};

Datatype c_reference_type();
bool is_c_reference(const Datatype& type) noexcept;
/// At any depth.
bool holds_c_references(const Datatype& type) noexcept;

/// Null for a null reference, which is all zeros.
const CReference* c_reference_at(const std::byte* element) noexcept;
/// Overwrites the element with a copy of `reference`, which may be null.
void put_c_reference(std::byte* element, const CReference* reference);
/// Leaves the element null.
void free_c_reference(std::byte* element) noexcept;

/// While it lives, the references that this thread reads and writes are those of the file `origin`.
class CReferenceScope {
 public:
  explicit CReferenceScope(std::shared_ptr<const ReferenceOrigin> origin) noexcept;
  CReferenceScope(const CReferenceScope&) = delete;
  CReferenceScope& operator=(const CReferenceScope&) = delete;
  ~CReferenceScope();

 private:
  std::shared_ptr<const ReferenceOrigin> origin_;
  const std::shared_ptr<const ReferenceOrigin>* outer_;
};

/// One of the types at least is a C reference.
std::shared_ptr<const ConversionStep> plan_c_reference(const Datatype& from, const Datatype& to);

}  // namespace pentad
