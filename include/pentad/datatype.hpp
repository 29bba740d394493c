#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pentad/buffer.hpp"
#include "pentad/shape.hpp"

namespace pentad {

/// The values are those of the file format.
enum class TypeClass : std::uint8_t {
  integer,
  floating,
  time,
  string,
  bitfield,
  opaque,
  compound,
  reference,
  enumeration,
  sequence,
  array,
  complex,
};

enum class ByteOrder : std::uint8_t { little, big, vax };
enum class StringPadding : std::uint8_t { null_terminated, null_padded, space_padded };
enum class Charset : std::uint8_t { ascii, utf8 };

/// What to do with a value that its destination cannot hold.
enum class Misfit : std::uint8_t {
  /// Throw `Errc::value_overflow`.
  refuse,
  /// Clamp numbers, drop fractions and cut strings, as libhdf5 does.
  clamp,
};

/// The type of an element, in a file or in memory. An immutable value that is cheap to copy and safe to share.
/// Constructors throw `Errc::invalid_argument` for a layout that contradicts itself or its size.
class Datatype {
 public:
  struct Node;

  /// One unsigned byte.
  Datatype() noexcept;

  /// Any type, from its size in bytes and one of the `...Type` structs below.
  template <class Layout>
  Datatype(std::size_t size, Layout layout);

  static Datatype integer(std::size_t size, bool is_signed, ByteOrder order = ByteOrder::little);
  /// IEEE 754 of 2, 4, 8 or 16 bytes.
  static Datatype floating(std::size_t size, ByteOrder order = ByteOrder::little);
  static Datatype bfloat16(ByteOrder order = ByteOrder::little);
  /// This machine's `long double`.
  static Datatype long_double();
  /// The enumeration that h5py uses for `bool`.
  static Datatype boolean();
  /// The compound of `r` and `i` that h5py uses for complex numbers.
  static Datatype complex(const Datatype& part);
  static Datatype fixed_string(std::size_t size, StringPadding padding = StringPadding::null_padded,
                               Charset charset = Charset::utf8);
  /// Variable-length text and sequences, as a file stores them.
  static Datatype variable_string(Charset charset = Charset::utf8);
  static Datatype sequence(const Datatype& element);
  static Datatype array(const Datatype& element, const Shape& shape);
  /// The stored forms of a `Reference`. The first, which is the default, points to an object and the second to part of
  /// a dataset, both in the same file. The third points to anything, and readers need HDF5 1.12 for it.
  static Datatype object_reference();
  static Datatype region_reference();
  static Datatype reference();

  std::size_t size() const noexcept;
  TypeClass type_class() const noexcept;

  /// The layout if it is a `Layout`, or else null.
  template <class Layout>
  const Layout* as() const noexcept;

  /// Whether the bytes are the whole value: no variable-length data and no references, at any depth.
  bool is_plain() const noexcept;

  /// The type in which `read_values` returns data of this type: native byte order and alignment; integers, bitfields,
  /// times and enumerations widened to 1, 2, 4 or 8 bytes (wider ones keep their size); floats as IEEE half, `float`,
  /// `double` or `long double`, whichever first holds them (IEEE quad stays); variable-length data as `SequenceView`;
  /// references as `Reference`.
  Datatype native() const;

  friend bool operator==(const Datatype& a, const Datatype& b) noexcept {
    return a.node_ == b.node_ || a.has_same_layout(b);
  }

 private:
  explicit Datatype(std::shared_ptr<const Node> node) noexcept : node_(std::move(node)) {}
  static Datatype checked(Node node);
  bool has_same_layout(const Datatype& other) const noexcept;

  std::shared_ptr<const Node> node_;
};

/// Which bits of a number's bytes count, and what the others hold.
struct Bits {
  ByteOrder order = ByteOrder::little;
  std::uint16_t offset = 0;
  std::uint16_t precision = 0;
  bool low_padding = false;
  bool high_padding = false;
  bool operator==(const Bits&) const = default;
};

struct IntegerType {
  Bits bits;
  bool is_signed = false;
  bool operator==(const IntegerType&) const = default;
};

struct FloatType {
  /// How the mantissa's leading one is kept.
  enum class Normalization : std::uint8_t { none, stored, implied };

  Bits bits;
  std::uint8_t sign_position = 0;
  std::uint8_t exponent_position = 0;
  std::uint8_t exponent_size = 0;
  std::uint8_t mantissa_position = 0;
  std::uint8_t mantissa_size = 0;
  std::uint32_t exponent_bias = 0;
  Normalization normalization = Normalization::implied;
  bool inner_padding = false;
  bool operator==(const FloatType&) const = default;
};

/// Seconds since 1970, as a signed integer.
struct TimeType {
  Bits bits;
  bool operator==(const TimeType&) const = default;
};

struct StringType {
  StringPadding padding = StringPadding::null_padded;
  Charset charset = Charset::utf8;
  bool operator==(const StringType&) const = default;
};

struct BitfieldType {
  Bits bits;
  bool operator==(const BitfieldType&) const = default;
};

struct OpaqueType {
  std::string tag;
  bool operator==(const OpaqueType&) const = default;
};

struct Member {
  std::string name;
  std::size_t offset = 0;
  Datatype type;
  bool operator==(const Member&) const = default;
};

struct CompoundType {
  std::vector<Member> members;
  bool operator==(const CompoundType&) const = default;
};

struct ReferenceType {
  /// The first five are the file format's encodings. `in_memory` is a `Reference`.
  enum class Form : std::uint8_t { object, region, revised_object, revised_region, revised_attribute, in_memory };

  Form form = Form::object;
  bool operator==(const ReferenceType&) const = default;
};

struct Enumerator {
  std::string name;
  /// An element of the base type.
  std::vector<std::byte> value;
  bool operator==(const Enumerator&) const = default;
};

struct EnumType {
  Datatype base;
  std::vector<Enumerator> members;
  bool operator==(const EnumType&) const = default;
};

/// Elements that lie elsewhere in memory.
struct SequenceView {
  const void* data = nullptr;
  std::size_t size = 0;
};

/// How the engine reaches into a container in memory, such as a `std::string`.
struct SequenceAccess {
  SequenceView (*view)(const void* container);
  /// Makes the container hold `count` constructed elements of `element`, and returns the first. A container that owns
  /// no memory takes it from `arena`, and throws if that is null.
  void* (*resize)(void* container, std::size_t count, const Datatype& element, Arena* arena);
};

/// The access for a `SequenceView`, whose elements live in the arena.
extern const SequenceAccess sequence_view_access;

/// Variable-length text or data.
struct SequenceType {
  Datatype element;
  bool is_string = false;
  /// Meaningful for text only.
  StringType text;
  /// Null in a file, where an element is a count and the place of the data in a heap.
  const SequenceAccess* access = nullptr;
  bool operator==(const SequenceType&) const = default;
};

struct ArrayType {
  Datatype element;
  Shape shape;
  bool operator==(const ArrayType&) const = default;
};

/// The complex class of HDF5 2.0: the real part, then the imaginary part.
struct ComplexType {
  Datatype part;
  bool operator==(const ComplexType&) const = default;
};

struct Datatype::Node {
  std::size_t size = 0;
  /// In the order of `TypeClass`.
  std::variant<IntegerType, FloatType, TimeType, StringType, BitfieldType, OpaqueType, CompoundType, ReferenceType,
               EnumType, SequenceType, ArrayType, ComplexType>
      layout;
  bool is_plain = true;
};

template <class Layout>
Datatype::Datatype(std::size_t size, Layout layout) : Datatype(checked({.size = size, .layout = std::move(layout)})) {}

template <class Layout>
const Layout* Datatype::as() const noexcept {
  return std::get_if<Layout>(&node_->layout);
}

inline std::size_t Datatype::size() const noexcept { return node_->size; }
inline TypeClass Datatype::type_class() const noexcept { return static_cast<TypeClass>(node_->layout.index()); }
inline bool Datatype::is_plain() const noexcept { return node_->is_plain; }

/// A short description, such as `float64`, `int16 big-endian` or `{x: float32, name: string}`.
std::string to_string(const Datatype& type);

}  // namespace pentad
