// Rows that take a count, such as `objects-write-20000` and `objects-read-20000`, to show what one item costs.

#include <map>

#include "job.hpp"

namespace bench {
namespace {

const Layout small_array{Type::f64, {16}};

std::string name_of(std::uint64_t number) { return std::to_string(number).insert(0, "item"); }

void write_small(const File& file, const std::string& name) {
  static const std::vector<std::byte> values = make_values(small_array.type, small_array.shape, Look::field);
  file.create(name, small_array).write(small_array.type, values.data(), whole(small_array.shape));
}

void read_small(Job& job, const File& file, const std::string& name) {
  static const Pick all = whole(small_array.shape);
  job.read(file.open(name), small_array.type, {&all, 1});
}

void objects(Job& job, std::uint64_t count, bool writes) {
  const File file = job.open(writes ? File::Mode::create : File::Mode::read);
  for (std::uint64_t i = 0; i < count; ++i) writes ? write_small(file, name_of(i)) : read_small(job, file, name_of(i));
}

void attributes(Job& job, std::uint64_t count, bool writes) {
  const File file = job.open(writes ? File::Mode::create : File::Mode::read);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (writes) {
      file.add_attribute("/", name_of(i), static_cast<double>(i));
    } else {
      const double value = file.attribute("/", name_of(i));
      job.take(std::as_bytes(std::span(&value, 1)));
    }
  }
}

void files(Job& job, std::uint64_t count, bool writes) {
  for (std::uint64_t i = 0; i < count; ++i) {
    const File file = job.open(writes ? File::Mode::create : File::Mode::read, name_of(i));
    writes ? write_small(file, "data") : read_small(job, file, "data");
  }
}

/// Appends `count` batches, or reads them in order.
Work batches(const Layout& batch, std::uint64_t count, bool writes, bool flushes) {
  return [=, values = make_values(batch.type, batch.shape, Look::counts)](Job& job) {
    Layout empty = batch;
    empty.shape[0] = 0;
    const File file = job.open(writes ? File::Mode::create : File::Mode::read);
    const Dataset dataset = writes ? file.create("data", empty) : file.open("data");
    Pick pick = whole(batch.shape);
    for (std::uint64_t done = 0; done < count; ++done, pick.start[0] += batch.shape[0]) {
      writes ? dataset.append(batch.type, values.data(), pick) : job.read(dataset, batch.type, {&pick, 1});
      if (writes && flushes) file.flush();
    }
  };
}

}  // namespace

Work scale_row(const std::string& name) {
  const std::string kind = name.substr(0, name.find('-'));
  const bool writes = name.starts_with(kind + "-write-");
  if (!writes && !name.starts_with(kind + "-read-")) return nullptr;
  const std::uint64_t count = std::stoull(name.substr(name.rfind('-') + 1));

  const std::map<std::string, void (*)(Job&, std::uint64_t, bool)> plain = {
      {"objects", objects}, {"attributes", attributes}, {"files", files}};
  if (plain.contains(kind)) return [=, work = plain.at(kind)](Job& job) { work(job, count, writes); };
  if (kind == "chunks") return batches({Type::f64, {16 * count}, {16}, {}, true}, 1, writes, false);
  if (kind == "appends" || kind == "flushes") {
    return batches({Type::f64, {1, 16}, {8, 16}, {}, true}, count, writes, kind == "flushes");
  }
  // These two count batches of 100 MB.
  Layout stream{Type::f32, {25, 1000, 1000}, {1, 500, 500}, {}, true};
  if (kind == "packed") stream.filters = {{bitshuffle, {0, 2}}};
  return kind == "plain" || kind == "packed" ? batches(stream, count, writes, false) : nullptr;
}

}  // namespace bench
