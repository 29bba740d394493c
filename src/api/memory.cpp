#include "pentad/memory.hpp"

#include <new>

#include "base/fail.hpp"
#include "model/storage_type.hpp"

namespace pentad {

Buffer detail::allocate_elements(const Shape& shape, std::size_t element_size) {
  std::size_t size = 0;
  if (__builtin_mul_overflow(shape.elements(), element_size, &size)) throw std::bad_alloc();
  return Buffer(size);
}

void detail::require_room(const Shape& held, const Shape& wanted) {
  if (held.elements() != wanted.elements()) {
    fail(Errc::invalid_argument, "a container of the shape {} cannot hold {}", to_string(held), to_string(wanted));
  }
}

Values Readable::read_values(const Selection& selection) const {
  Values values{.type = type().native()};
  const auto make_room = [](void* erased, const Shape& shape) -> void* {
    Values& result = *static_cast<Values*>(erased);
    const MutableBytes bytes = construct_native(result.type, shape.elements(), result.arena);
    result.shape = shape;
    result.bytes = bytes;
    return bytes.data();
  };
  read_into(Target{.type = values.type, .data = &values, .arena = &values.arena, .resize = make_room}, selection);
  return values;
}

}  // namespace pentad
