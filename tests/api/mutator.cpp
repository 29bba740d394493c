#include "api/mutator.hpp"

#include <array>
#include <set>

#include "base/checksum.hpp"
#include "pentad/pentad.hpp"

namespace pentad {
namespace {

constexpr std::string_view signatures =
    "OHDR OCHK BTHD BTIN BTLF FRHP FHIB FHDB FSHD FSSE FAHD FADB EAHD EAIB EASB EADB SMTB SMLI TREE SNOD HEAP GCOL";
constexpr std::size_t longest_checksummed = 4 * kib;
/// What a caller asks for is the caller's affair, so no call here asks for more.
constexpr std::uint64_t most_bytes = 64 * kib;

std::uint32_t checksum_of(const Image& image, Extent covered, std::size_t position) {
  Image bytes = image.substr(covered.address, covered.size);
  if (position < covered.end()) bytes.replace(position - covered.address, 4, 4, '\0');
  return lookup3(as_bytes(bytes));
}

void overwrite(Image& image, std::size_t position, std::uint64_t value, std::size_t width) {
  for (std::size_t byte = 0; byte < width && position + byte < image.size(); ++byte) {
    image[position + byte] = static_cast<char>(value >> (8 * byte));
  }
}

void tolerate(FunctionRef<void()> step) {
  try {
    step();
  } catch (const Error&) {           // NOLINT(bugprone-empty-catch)
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
}

bool is_small(const Datatype& type, const Shape& shape) {
  double bytes = static_cast<double>(type.size());
  for (const std::uint64_t extent : shape) bytes *= static_cast<double>(std::max<std::uint64_t>(extent, 1));
  return bytes <= most_bytes;
}

/// The first or the last few elements on each axis.
std::vector<Slice> corner(const Shape& shape, bool last) {
  std::vector<Slice> slices;
  for (const std::uint64_t extent : shape) {
    const std::uint64_t count = std::min<std::uint64_t>(extent, slices.size() < 3 ? 2 : 1);
    slices.push_back(last ? Slice(extent - count, extent) : Slice(0, count));
  }
  return slices;
}

void read_values(const Object& holder, const Readable& readable, const Selection& selection) {
  tolerate([&] { readable.read_values(selection); });
  tolerate([&] { readable.read<double>(selection); });
  tolerate([&] {
    for (const Reference& reference : readable.read<Reference>(selection)) holder.follow(reference);
  });
}

void read_object(const Object& object) {
  tolerate([&] {
    for (const Attribute& attribute : object.attributes()) {
      if (is_small(attribute.type(), attribute.shape())) read_values(object, object.attribute(attribute.name()), {});
    }
  });
  if (object.kind() != ObjectKind::dataset) return;
  const Dataset dataset = object.as_dataset();
  tolerate([&] { dataset.stored_size(); });
  tolerate([&] {
    for (const ChunkInfo& chunk : dataset.stored_chunks()) dataset.read_raw_chunk(chunk.origin);
  });
  if (!is_small(dataset.type(), {})) return;
  tolerate([&] { dataset.fill_value(); });
  if (is_small(dataset.type(), dataset.shape())) return read_values(object, dataset, {});
  for (const bool last : {false, true}) read_values(object, dataset, Selection(corner(dataset.shape(), last)));
}

void rewrite_last_elements(const Dataset& dataset) {
  const Selection last(corner(dataset.shape(), true));
  const Values values = dataset.read_values(last);
  dataset.write(Source{values.type, values.bytes.data(), values.shape}, last);
}

void edit_dataset(const Dataset& dataset) {
  if (dataset.layout() == Layout::virtual_sources || !dataset.external_segments().empty()) return;
  Shape shape = dataset.shape();
  if (!is_small(dataset.type(), dataset.chunks()) || !is_small(dataset.type(), shape)) return;
  tolerate([&] { rewrite_last_elements(dataset); });
  if (shape.rank() == 0) return;
  for (const std::uint64_t extent : {shape[0] + 9, shape[0] / 2}) {
    shape[0] = extent;
    tolerate([&] {
      dataset.resize(shape);
      rewrite_last_elements(dataset);
    });
  }
}

void edit_object(const Object& object) {
  tolerate([&] { object.set_attribute("added", "text"); });
  tolerate([&] {
    const std::vector<Attribute> attributes = object.attributes();
    if (attributes.size() < 2) return;
    object.rename_attribute(attributes[1].name(), "renamed");
    object.remove_attribute(attributes.back().name());
  });
  if (object.kind() == ObjectKind::dataset) edit_dataset(object.as_dataset());
  if (object.kind() == ObjectKind::group) object.as_group().create_group("added");
}

void for_each_object(const Group& root, FunctionRef<void(const Object&)> visit) {
  std::vector<Object> waiting{root};
  std::set<std::uint64_t> seen{root.address()};
  while (!waiting.empty()) {
    const Object object = std::move(waiting.back());
    waiting.pop_back();
    tolerate([&] {
      for (const Link& link : object.kind() == ObjectKind::group ? object.as_group().links() : std::vector<Link>()) {
        tolerate([&] {
          if (link.kind == Link::Kind::soft) object.as_group().contains(link.name);
          if (link.kind != Link::Kind::hard || !seen.insert(link.address).second) return;
          waiting.push_back(object.as_group().object(link.name));
        });
      }
    });
    tolerate([&] { visit(object); });
  }
}

}  // namespace

Mutator::Mutator(Image sound) : sound_(std::move(sound)), superblock_(sound_.find(format::file_signature)) {
  find_checksum(superblock_);
  std::size_t zeros = 0;
  for (std::size_t position = superblock_; position + 4 <= sound_.size(); ++position) {
    zeros = sound_[position] == 0 ? zeros + 1 : 0;
    if (zeros < 8) targets_.push_back(position);
    if (const std::size_t found = signatures.find(sound_.substr(position, 4)); found % 5 == 0 && found != Image::npos) {
      structures_.push_back(position);
      if (found < signatures.find("TREE")) find_checksum(position);
    }
  }
}

void Mutator::find_checksum(std::size_t start) {
  const auto found = [&](std::size_t size, std::size_t position) {
    if (std::max(start + size, position + 4) > sound_.size()) return false;
    const Extent covered{start, size};
    if (checksum_of(sound_, covered, position) != load_uint(as_bytes(sound_).data() + position, 4)) return false;
    checksums_.push_back({covered, position});
    return true;
  };
  if (sound_.substr(start, 4) != "FHDB") {
    for (std::size_t size = 8; size <= longest_checksummed && !found(size, start + size);) ++size;
    return;
  }
  // A heap's direct block has its checksum inside, after an offset of four or five bytes.
  for (std::size_t size = 512; size <= 64 * kib && !found(size, start + 17) && !found(size, start + 18);) size *= 2;
}

void Mutator::set(Image& image, std::size_t position, std::uint64_t value, std::size_t width) const {
  overwrite(image, position, value, width);
  for (const Checksum& checksum : checksums_) {
    if (!checksum.covered.overlaps({position, width})) continue;
    overwrite(image, checksum.position, checksum_of(image, checksum.covered, checksum.position), 4);
  }
}

void Mutator::change_field(Image& image, std::mt19937_64& random) const {
  const auto any_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
  // The first bytes of a structure are few, and decide the most.
  const std::size_t position =
      std::min(random() % 3 == 0 ? any_of(structures_) + 4 + random() % 64 : any_of(targets_), image.size() - 8);
  const std::size_t width = any_of(std::array<std::size_t, 6>{1, 1, 1, 2, 4, 8});
  const std::uint64_t old = load_uint(as_bytes(image).data() + position, width);
  const std::uint64_t top = std::uint64_t{1} << (8 * width - 1);
  const std::uint64_t bit = std::uint64_t{1} << (random() % (8 * width));
  const std::uint64_t noise = random();
  const std::uint64_t value = any_of(std::array<std::uint64_t, 11>{0, 1, no_address, no_address - 1, top, top - 1,
                                                                   old + 1, old - 1, old ^ bit, bit, noise});
  switch (random() % 8) {
    case 0: return overwrite(image, position, value, width);
    case 1: {
      // Pointing an address at another structure makes cycles and shared blocks.
      const std::uint64_t victim = any_of(structures_) - superblock_;
      const std::size_t pointer = image.find(as_text(std::as_bytes(std::span(&victim, 1))), superblock_);
      return set(image, pointer == Image::npos ? position : pointer, any_of(structures_) - superblock_, 8);
    }
    default: return set(image, position, value, width);
  }
}

Image Mutator::mutant(std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  Image image = sound_;
  for (std::uint64_t changes = 1 + random() % 4; changes > 0; --changes) change_field(image, random);
  if (random() % 16 != 0) return image;
  const std::size_t size = random() % image.size();
  // With the recorded end moved too, the file opens.
  if (random() % 4 != 0) set(image, superblock_ + (sound_[superblock_ + 8] == 0 ? 40 : 28), size, 8);
  image.resize(size);
  return image;
}

void exercise(Image& image) {
  tolerate([&] { check_image(image); });
  tolerate([&] { with_root(image, false, [](const Group& root) { for_each_object(root, &read_object); }); });
  tolerate([&] {
    edit(image, [](const Group& root) {
      // Enough to start a search for holes.
      tolerate([&] { root.write("bulk", std::vector<std::uint8_t>(40 * kib)); });
      for_each_object(root, &edit_object);
    });
  });
  Image emptied = image;
  tolerate([&] {
    edit(emptied, [](const Group& root) {
      for (const Link& link : root.links()) tolerate([&] { root.remove(link.name); });
    });
  });
}

}  // namespace pentad
