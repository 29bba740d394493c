#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "convert/c_memory.hpp"
#include "convert/conversion.hpp"
#include "netcdf/nodes.hpp"

namespace pentad::netcdf {
namespace {

void convert(const Datatype& from, const void* in, const Datatype& to, void* out, std::size_t count,
             Misfit misfit = Misfit::refuse) {
  if (count == 0) return;
  Conversion(from, to, misfit)
      .run({static_cast<const std::byte*>(in), from.size()}, {static_cast<std::byte*>(out), to.size()}, count);
}

}  // namespace

std::byte* make_room(const Target& memory, const Shape& shape) {
  if (memory.part != nullptr) fail(Errc::unsupported, "this cannot be read into part of an array");
  if (memory.resize != nullptr) return static_cast<std::byte*>(memory.resize(memory.data, shape));
  detail::require_room(memory.shape, shape);
  return static_cast<std::byte*>(memory.data);
}

Elements::Elements(TypePtr type, const void* data, std::size_t count) : type_(std::move(type)), count_(count) {
  convert(type_->memory, data, type_->memory, allocate(), count);
}

Elements::Elements(TypePtr type, const Source& source) : type_(std::move(type)), count_(source.shape.elements()) {
  if (source.part != nullptr) fail(Errc::unsupported, "this cannot be written from part of an array");
  convert(source.type, source.data, type_->memory, allocate(), count_, source.misfit);
}

Elements::Elements(TypePtr type, const Readable& stored, std::size_t count) : type_(std::move(type)), count_(count) {
  if (count > 0) stored.read_into(Target{.type = type_->memory, .data = allocate(), .shape = {count}});
}

std::byte* Elements::allocate() {
  if (!type_->is_complete) refuse(Rule::bad_type, "the type {} is not complete", type_->name);
  const std::size_t size = checked_multiply(count_, type_->size, Errc::out_of_range);
  std::shared_ptr<std::byte[]> bytes;
  if (type_->memory.is_plain()) {
    bytes = std::make_shared<std::byte[]>(size);
  } else {
    // NOLINTNEXTLINE(modernize-make-shared): it takes no deleter.
    bytes.reset(new std::byte[size](), [memory = type_->memory, count = count_](std::byte* elements) {
      free_c_elements(memory, elements, count);
      delete[] elements;
    });
  }
  data_ = {bytes, bytes.get()};
  return bytes.get();
}

std::string_view Elements::text() const {
  if (type_->id == TypeId::text) return as_text({data(), count_});
  if (type_->id != TypeId::string) refuse(Rule::bad_type, "{} is not text", type_->name);
  const char* first = count_ > 0 ? load_unaligned<const char*>(data()) : nullptr;
  return first != nullptr ? first : "";
}

void Elements::copy_to(void* out) const {
  copy_c_elements(type_->memory, data(), static_cast<std::byte*>(out), count_);
}

void Elements::read_into(const Target& memory, const Selection& selection) const {
  const Shape shape = selection.shape_in({count_});
  const Slice slice = selection.slices().empty() ? all : selection.slices()[0];
  if (!selection.is_only_slices() || slice.block != 1) fail(Errc::unsupported, "it can only be read in a plain slice");
  std::byte* const out = make_room(memory, shape);
  if (shape.elements() == 0) return;
  Conversion(type_->memory, memory.type, memory.misfit)
      .run({data() + slice.start * type_->size, slice.step * type_->size}, {out, memory.type.size()}, shape.elements(),
           {.arena = memory.arena});
}

}  // namespace pentad::netcdf
