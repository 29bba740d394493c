#include <vector>

#include "convert/c_references.hpp"
#include "types.hpp"

// clang-format off
#define PREDEFINED_TYPES(X) \
  X(STD_I8LE, Datatype::integer(1, true, little)) \
  X(STD_U8LE, Datatype::integer(1, false, little)) \
  X(STD_B8LE, whole<BitfieldType>(1, little)) \
  X(STD_I8BE, Datatype::integer(1, true, big)) \
  X(STD_U8BE, Datatype::integer(1, false, big)) \
  X(STD_B8BE, whole<BitfieldType>(1, big)) \
  X(NATIVE_INT8, native<std::int8_t>()) \
  X(NATIVE_UINT8, native<std::uint8_t>()) \
  X(NATIVE_B8, whole<BitfieldType>(1, little)) \
  X(STD_I16LE, Datatype::integer(2, true, little)) \
  X(STD_U16LE, Datatype::integer(2, false, little)) \
  X(STD_B16LE, whole<BitfieldType>(2, little)) \
  X(IEEE_F16LE, Datatype::floating(2, little)) \
  X(COMPLEX_IEEE_F16LE, complex_of(Datatype::floating(2, little))) \
  X(STD_I16BE, Datatype::integer(2, true, big)) \
  X(STD_U16BE, Datatype::integer(2, false, big)) \
  X(STD_B16BE, whole<BitfieldType>(2, big)) \
  X(IEEE_F16BE, Datatype::floating(2, big)) \
  X(COMPLEX_IEEE_F16BE, complex_of(Datatype::floating(2, big))) \
  X(NATIVE_INT16, native<std::int16_t>()) \
  X(NATIVE_UINT16, native<std::uint16_t>()) \
  X(NATIVE_B16, whole<BitfieldType>(2, little)) \
  X(STD_I32LE, Datatype::integer(4, true, little)) \
  X(STD_U32LE, Datatype::integer(4, false, little)) \
  X(STD_B32LE, whole<BitfieldType>(4, little)) \
  X(IEEE_F32LE, Datatype::floating(4, little)) \
  X(COMPLEX_IEEE_F32LE, complex_of(Datatype::floating(4, little))) \
  X(UNIX_D32LE, whole<TimeType>(4, little)) \
  X(STD_I32BE, Datatype::integer(4, true, big)) \
  X(STD_U32BE, Datatype::integer(4, false, big)) \
  X(STD_B32BE, whole<BitfieldType>(4, big)) \
  X(IEEE_F32BE, Datatype::floating(4, big)) \
  X(COMPLEX_IEEE_F32BE, complex_of(Datatype::floating(4, big))) \
  X(UNIX_D32BE, whole<TimeType>(4, big)) \
  X(NATIVE_INT32, native<std::int32_t>()) \
  X(NATIVE_UINT32, native<std::uint32_t>()) \
  X(NATIVE_B32, whole<BitfieldType>(4, little)) \
  X(STD_I64LE, Datatype::integer(8, true, little)) \
  X(STD_U64LE, Datatype::integer(8, false, little)) \
  X(STD_B64LE, whole<BitfieldType>(8, little)) \
  X(IEEE_F64LE, Datatype::floating(8, little)) \
  X(COMPLEX_IEEE_F64LE, complex_of(Datatype::floating(8, little))) \
  X(UNIX_D64LE, whole<TimeType>(8, little)) \
  X(STD_I64BE, Datatype::integer(8, true, big)) \
  X(STD_U64BE, Datatype::integer(8, false, big)) \
  X(STD_B64BE, whole<BitfieldType>(8, big)) \
  X(IEEE_F64BE, Datatype::floating(8, big)) \
  X(COMPLEX_IEEE_F64BE, complex_of(Datatype::floating(8, big))) \
  X(UNIX_D64BE, whole<TimeType>(8, big)) \
  X(NATIVE_INT64, native<std::int64_t>()) \
  X(NATIVE_UINT64, native<std::uint64_t>()) \
  X(NATIVE_B64, whole<BitfieldType>(8, little)) \
  X(NATIVE_SCHAR, native<signed char>()) \
  X(NATIVE_UCHAR, native<unsigned char>()) \
  X(NATIVE_SHORT, native<short>()) \
  X(NATIVE_USHORT, native<unsigned short>()) \
  X(NATIVE_INT, native<int>()) \
  X(NATIVE_UINT, native<unsigned>()) \
  X(NATIVE_LONG, native<long>()) \
  X(NATIVE_ULONG, native<unsigned long>()) \
  X(NATIVE_LLONG, native<long long>()) \
  X(NATIVE_ULLONG, native<unsigned long long>()) \
  X(NATIVE_HADDR, native<haddr_t>()) \
  X(NATIVE_HSIZE, native<hsize_t>()) \
  X(NATIVE_HSSIZE, native<hssize_t>()) \
  X(NATIVE_HERR, native<herr_t>()) \
  X(NATIVE_HBOOL, native<bool>()) \
  X(NATIVE_FLOAT, Datatype::floating(4)) \
  X(NATIVE_FLOAT_COMPLEX, complex_of(Datatype::floating(4))) \
  X(NATIVE_DOUBLE, Datatype::floating(8)) \
  X(NATIVE_DOUBLE_COMPLEX, complex_of(Datatype::floating(8))) \
  X(NATIVE_LDOUBLE, Datatype::long_double()) \
  X(NATIVE_LDOUBLE_COMPLEX, complex_of(Datatype::long_double())) \
  X(NATIVE_FLOAT16, Datatype::floating(2)) \
  X(FLOAT_BFLOAT16LE, Datatype::bfloat16(little)) \
  X(FLOAT_BFLOAT16BE, Datatype::bfloat16(big)) \
  X(NATIVE_OPAQUE, Datatype(1, OpaqueType{})) \
  X(C_S1, Datatype(1, StringType{StringPadding::null_terminated, Charset::ascii})) \
  X(FORTRAN_S1, Datatype(1, StringType{StringPadding::space_padded, Charset::ascii})) \
  X(STD_REF_OBJ, Datatype(sizeof(hobj_ref_t), ReferenceType{ReferenceType::Form::object})) \
  X(STD_REF_DSETREG, Datatype(sizeof(hdset_reg_ref_t), ReferenceType{ReferenceType::Form::region})) \
  X(STD_REF, c_reference_type())
// clang-format on

namespace pentad::hdf5 {
namespace {

constexpr ByteOrder little = ByteOrder::little;
constexpr ByteOrder big = ByteOrder::big;

#define X(name, type) name##_index,
enum TypeIndex : std::uint8_t { PREDEFINED_TYPES(X) };
#undef X

template <class Integer>
Datatype native() {
  return Datatype::integer(sizeof(Integer), std::is_signed_v<Integer>);
}

template <class Layout>
Datatype whole(std::size_t size, ByteOrder order) {
  return {size, Layout{{.order = order, .precision = static_cast<std::uint16_t>(8 * size)}}};
}

Datatype complex_of(const Datatype& part) { return {2 * part.size(), ComplexType{part}}; }

Handle* locked(const Datatype& type) {
  auto* handle = new TypeHandle(type);
  handle->is_locked = true;
  return handle;
}

}  // namespace

extern "C" {
#define X(name, type) hid_t H5T_##name##_g = predefined_id(H5I_DATATYPE, name##_index);
PREDEFINED_TYPES(X)
#undef X
}  // extern "C"

Handle* predefined_type(unsigned index) {
#define X(name, type) locked(type),
  static const auto& types = *new std::vector<Handle*>{PREDEFINED_TYPES(X)};
#undef X
  return index < types.size() ? types[index] : nullptr;
}

}  // namespace pentad::hdf5
