#include "format/reference.hpp"

#include <algorithm>

#include "format/selection_encoding.hpp"

namespace pentad::format {
namespace {

using Form = ReferenceType::Form;

constexpr unsigned other_file_flag = 0x01;
constexpr const char* what = "reference";

std::uint64_t decode_target(Cursor& in, std::size_t width) {
  const Address address = in.uint_or_all_ones(width);
  return address == no_address ? 0 : address;
}

std::shared_ptr<const Selection> decode_region(Cursor in) {
  return std::make_shared<const Selection>(decode_selection(in));
}

std::string decode_name(Cursor& in) {
  const std::string_view name = as_text(in.bytes(in.u16()));
  if (name.empty() || name.find('\0') != std::string_view::npos) in.corrupt("it holds an impossible name");
  return std::string(name);
}

Reference decode_old_region(Cursor in, FunctionRef<Bytes(GlobalHeapId)> load) {
  const GlobalHeapId id = decode_global_heap_id(in);
  if (id.collection == 0 || id.collection == no_address) return {};
  Cursor body(load(id), in.widths(), what);
  return {.address = decode_target(body, in.widths().offset), .region = decode_region(body)};
}

/// Each element says what it points to, whichever of the revised forms its type names.
Reference decode_revised(Cursor in, FunctionRef<Bytes(GlobalHeapId)> load) {
  const unsigned kind = in.u8();
  if (kind == 0) return {};
  const auto form = static_cast<Form>(kind);
  if (form < Form::revised_object || form > Form::revised_attribute) in.corrupt("unknown kind {}", kind);
  const bool is_in_other_file = (in.u8() & other_file_flag) != 0;
  if (is_in_other_file || form != Form::revised_object) {
    in.skip(4);
    in = Cursor(load(decode_global_heap_id(in)), in.widths(), what);
  }
  Reference reference{.address = decode_target(in, in.u8())};
  if (is_in_other_file) reference.file = decode_name(in);
  if (form == Form::revised_attribute) reference.attribute = decode_name(in);
  if (form == Form::revised_region) {
    in.skip(8);  // The selection's size and rank, both of which it tells by itself.
    reference.region = decode_region(in);
  }
  return reference;
}

void encode_name(Encoder& out, std::string_view name) {
  if (name.find('\0') != std::string_view::npos) fail(Errc::invalid_argument, "a name in a reference has a NUL");
  out.u16(name.size());
  out.text(name);
}

void encode_revised(Encoder& out, const Reference& reference, FunctionRef<GlobalHeapId(Bytes)> store) {
  if (reference.region && !reference.attribute.empty()) {
    fail(Errc::invalid_argument, "a reference cannot point to both a region and an attribute");
  }
  const Form form = reference.region              ? Form::revised_region
                    : reference.attribute.empty() ? Form::revised_object
                                                  : Form::revised_attribute;
  out.u8(static_cast<unsigned>(form));
  out.u8(reference.file.empty() ? 0 : other_file_flag);

  Encoder body(out.widths());
  // An address in another file may be wider than those of this one.
  const std::size_t width = reference.file.empty() ? out.widths().offset : sizeof(Address);
  body.u8(width);
  body.uint(reference.address, width);
  if (form == Form::revised_object && reference.file.empty()) return out.bytes(body.view());
  if (!reference.file.empty()) encode_name(body, reference.file);
  if (form == Form::revised_attribute) encode_name(body, reference.attribute);
  if (form == Form::revised_region) {
    Encoder region(out.widths());
    encode(region, *reference.region, Format::v1_10);
    body.u32(region.size());
    body.u32(rank_of(*reference.region));
    body.bytes(region.view());
  }
  out.u32(body.size());
  encode(out, store(body.view()));
}

void require_old_form(const Reference& reference, Form form) {
  const auto refuse = [&](const char* target, const char* type) {
    fail(Errc::type_mismatch, "a reference to {} cannot be stored as {} reference, so ask for the type Datatype::{}()",
         target, form == Form::object ? "an object" : "a region", type);
  };
  if (!reference.file.empty()) refuse("another file", "reference");
  if (!reference.attribute.empty()) refuse("an attribute", "reference");
  if (reference.region && form == Form::object) refuse("a region", "region_reference");
  if (!reference.region && form == Form::region) refuse("a whole object", "reference");
}

}  // namespace

Reference decode_reference(Cursor in, Form form, FunctionRef<Bytes(GlobalHeapId)> load) {
  if (form == Form::object) return {.address = decode_target(in, in.widths().offset)};
  return form == Form::region ? decode_old_region(in, load) : decode_revised(in, load);
}

void encode(Encoder& out, const Reference& reference, Form form, Format format,
            FunctionRef<GlobalHeapId(Bytes)> store) {
  if (!reference) return;
  if (form > Form::region) return encode_revised(out, reference, store);
  require_old_form(reference, form);
  if (form == Form::object) return out.address(reference.address);
  Encoder body(out.widths());
  body.address(reference.address);
  encode(body, *reference.region, format);
  encode(out, store(body.view()));
}

}  // namespace pentad::format
