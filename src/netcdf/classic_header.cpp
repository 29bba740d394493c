#include "netcdf/classic_header.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "convert/conversion.hpp"
#include "netcdf/hdf5_conventions.hpp"

namespace pentad::netcdf {
namespace {

enum class Tag : std::uint8_t { absent = 0, dimensions = 10, variables, attributes };

constexpr std::uint64_t largest_rank = 1024;

std::size_t count_width(Format format) { return format == Format::cdf5 ? 8 : 4; }
std::size_t offset_width(Format format) { return format == Format::cdf1 ? 4 : 8; }

[[noreturn]] void damaged(const char* what) { refuse(Rule::not_netcdf, "damaged header: {}", what); }

std::uint64_t load_big(Bytes bytes) {
  std::uint64_t value = 0;
  for (const std::byte byte : bytes) value = value << 8 | std::to_integer<std::uint64_t>(byte);
  return value;
}

void append_big(std::vector<std::byte>& out, std::uint64_t value, std::size_t width) {
  while (width-- > 0) out.push_back(static_cast<std::byte>(value >> (8 * width)));
}

std::uint64_t record_count_in(Bytes field) {
  return std::ranges::count(field, std::byte{0xff}) == std::ssize(field) ? unlimited : load_big(field);
}

/// Nothing says how long the header is, so this fetches more as it goes.
class Decoder {
 public:
  Decoder(const Storage& storage, FileNode& file) : storage_(storage), file_(file) {}

  ClassicHeader decode() {
    const std::uint64_t version = load_big(take(4).last(1));
    if (version != 1 && version != 2 && version != 5) damaged("unknown version");
    file_.format = static_cast<Format>(version);
    ClassicHeader header{record_count_in(take(count_width(file_.format)))};
    for (std::uint64_t left = list(Tag::dimensions); left > 0; --left) dimension();
    attributes(file_.root().attributes);
    for (std::uint64_t left = list(Tag::variables); left > 0; --left) header.begins.push_back(variable());
    if (!header.begins.empty() && std::ranges::min(header.begins) < position_) damaged("data begins inside it");
    return header;
  }

 private:
  /// The result lasts until the next call.
  Bytes take(std::uint64_t size) {
    if (size > storage_.size() - position_) damaged("it reaches beyond the end of the file");
    if (const std::size_t held = bytes_.size(); position_ + size > held) {
      bytes_.resize(std::min(std::max({position_ + size, 2 * held, 8 * kib}), storage_.size()));
      storage_.read_one(held, MutableBytes(bytes_).subspan(held));
    }
    position_ += size;
    return Bytes(bytes_).subspan(position_ - size, size);
  }
  Bytes take_padded(std::uint64_t size) { return take(checked_add(size, 3) & ~std::uint64_t{3}).first(size); }
  std::uint64_t count() { return load_big(take(count_width(file_.format))); }

  std::string name() {
    const std::string_view text = as_text(take_padded(count()));
    if (text.size() > longest_name) damaged("a name is too long");
    return composed(text.substr(0, text.find('\0')));
  }

  std::uint64_t list(Tag expected) {
    const std::uint64_t tag = load_big(take(4));
    const std::uint64_t size = count();
    if (size > 0 && tag != static_cast<std::uint64_t>(expected)) damaged("a list has the wrong tag");
    return size;
  }

  const TypePtr& type() {
    const std::uint64_t id = load_big(take(4));
    if (id == 0 || id > static_cast<std::uint64_t>(TypeId::uint64)) damaged("unknown type");
    return atomic_type(static_cast<TypeId>(id));
  }

  void dimension() {
    std::string its_name = name();
    const std::uint64_t length = count();
    if (length == 0 && std::exchange(has_unlimited_, true)) damaged("two dimensions are unlimited");
    file_.add_dimension(file_.root(), std::move(its_name), length, length == 0);
  }

  void attributes(AttributeList& out) {
    for (std::uint64_t left = list(Tag::attributes); left > 0; --left) {
      std::string its_name = name();
      const TypePtr& its_type = type();
      const std::uint64_t size = count();
      const Bytes values = take_padded(checked_multiply(size, its_type->size));
      out.add({std::move(its_name), {its_type, {in_order(*its_type, ByteOrder::big), values.data(), {size}}}});
    }
  }

  std::uint64_t variable() {
    VariableNode& node = file_.add_variable(file_.root(), name(), nullptr);
    const std::uint64_t rank = count();
    if (rank > largest_rank) damaged("a variable has too many dimensions");
    std::vector<DimensionNode*> dimensions;
    while (dimensions.size() < rank) {
      const std::uint64_t id = count();
      if (id >= file_.dimensions.size()) damaged("a variable has an unknown dimension");
      if (file_.dimensions[id].is_unlimited && !dimensions.empty()) damaged("an unlimited dimension is not the first");
      dimensions.push_back(&file_.dimensions[id]);
    }
    node.set_dimensions(std::move(dimensions));
    attributes(node.attributes);
    node.type = type();
    node.is_stored = true;
    count();  // The size, which follows from the shape and may not have fitted its field.
    return load_big(take(offset_width(file_.format)));
  }

  const Storage& storage_;
  FileNode& file_;
  Buffer bytes_;
  std::uint64_t position_ = 0;
  bool has_unlimited_ = false;
};

class HeaderEncoder {
 public:
  explicit HeaderEncoder(FileNode& file) : file_(file) {}

  std::vector<std::byte> encode(const ClassicHeader& header) {
    append_big(out_, load_big(as_bytes("CDF")) << 8 | static_cast<std::uint64_t>(file_.format), 4);
    count(header.records);
    list(Tag::dimensions, file_.dimensions.size());
    for (const DimensionNode& dimension : file_.dimensions) {
      name(dimension.name);
      count(dimension.is_unlimited ? 0 : dimension.length);
    }
    attributes(file_.root().attributes);
    list(Tag::variables, file_.variables.size());
    for (const VariableNode& node : file_.variables) variable(node, header.begins[node.serial]);
    return std::move(out_);
  }

 private:
  /// A size that is too large for its field is stored as all ones.
  void count(std::uint64_t value) {
    const std::size_t width = count_width(file_.format);
    append_big(out_, width == 4 ? std::min<std::uint64_t>(value, UINT32_MAX) : value, width);
  }

  std::byte* extend_padded(std::size_t size) {
    const std::size_t start = out_.size();
    out_.resize(start + round_up(size, 4));
    return out_.data() + start;
  }

  void name(std::string_view text) {
    count(text.size());
    copy_bytes(as_bytes(text), extend_padded(text.size()));
  }

  void list(Tag tag, std::size_t size) {
    append_big(out_, static_cast<std::uint64_t>(size > 0 ? tag : Tag::absent), 4);
    count(size);
  }

  void attributes(const AttributeList& all) {
    list(Tag::attributes, all.entries.size());
    for (const AttributeNode& attribute : all.entries) {
      const Type& type = *attribute.value.netcdf_type();
      const std::size_t size = attribute.value.size();
      name(attribute.name);
      append_big(out_, static_cast<std::uint64_t>(type.id), 4);
      count(size);
      attribute.value.read_into(Target{in_order(type, ByteOrder::big), extend_padded(size * type.size), {size}});
    }
  }

  void variable(const VariableNode& node, std::uint64_t begin) {
    name(node.name);
    count(node.dimensions.size());
    for (const DimensionNode* dimension : node.dimensions) count(dimension->serial);
    attributes(node.attributes);
    append_big(out_, static_cast<std::uint64_t>(node.type->id), 4);
    count(round_up(slab_size(node), 4));
    append_big(out_, begin, offset_width(file_.format));
  }

  FileNode& file_;
  std::vector<std::byte> out_;
};

}  // namespace

ClassicHeader decode_header(const Storage& storage, FileNode& file) { return Decoder(storage, file).decode(); }

std::vector<std::byte> encode_header(FileNode& file, const ClassicHeader& header) {
  return HeaderEncoder(file).encode(header);
}

std::uint64_t decode_record_count(const Storage& storage, Format format) {
  std::vector<std::byte> field(count_width(format));
  storage.read_one(record_count_offset, field);
  return record_count_in(field);
}

std::vector<std::byte> encode_record_count(Format format, std::uint64_t records) {
  std::vector<std::byte> field;
  append_big(field, records, count_width(format));
  return field;
}

bool has_records(const VariableNode& variable) {
  return !variable.dimensions.empty() && variable.dimensions[0]->is_unlimited;
}

std::uint64_t slab_size(const VariableNode& variable) {
  std::uint64_t size = variable.type->size;
  for (const DimensionNode* dimension : variable.dimensions) {
    if (!dimension->is_unlimited && (__builtin_mul_overflow(size, dimension->length, &size) || size > INT64_MAX - 3)) {
      refuse(Rule::variable_too_large, "{} is too large for any file", variable.name);
    }
  }
  return size;
}

}  // namespace pentad::netcdf
