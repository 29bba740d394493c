// The workloads on Pentad's public API, with default settings. The variant `mapped` sets `FileOptions::mapped`.
// An exception ends the program, which prints it.

#include <cstdint>
#include <pentad/pentad.hpp>
#include <span>

#include "harness/harness.h"

namespace {

using pentad::Dataset;
using pentad::File;
using pentad::Mode;
using pentad::Selection;
using pentad::Shape;

Shape shape_of(const Run* run, const std::uint64_t* extents) { return Shape(std::span(extents, run->content->rank)); }

template <class T>
pentad::Span<const T> values(const Run* run, std::size_t item, const std::uint64_t* extents) {
  return {static_cast<const T*>(item_values(run, item)), shape_of(run, extents)};
}

Selection selection(const Run* run, std::size_t index) {
  const Piece& piece = run->pieces[index];
  switch (run->row->cut) {
    case WHOLE: return {};
    case BY_ROW: return {index};
    case BY_COLUMN: return {pentad::all, index};
    default: return {{piece.start[0], piece.start[0] + piece.count[0]}};
  }
}

void register_counting_filter(Run* run) {
  pentad::register_filter({
      .id = COUNTING_FILTER,
      .name = "counting",
      .encode = [](pentad::Buffer&, auto) {},
      .decode = [run](pentad::Buffer& chunk, auto) { run->filter_bytes += chunk.size(); },
  });
}

File open_file(const Run* run) { return File(run->path, Mode::read, {.mapped = is_variant(run, "mapped")}); }

Dataset open_array(Run* run) {
  Dataset dataset = open_file(run).dataset("data");
  if (run->content->counted) {
    register_counting_filter(run);
    dataset.set_cache({.size = SMALL_CACHE_BYTES, .slots = SMALL_CACHE_SLOTS, .preemption = SMALL_CACHE_PREEMPTION});
  }
  return dataset;
}

template <class T>
void write_array(Run* run) {
  const Content& content = *run->content;
  pentad::DatasetOptions options;
  if (content.chunk[0] != 0) options.chunks = shape_of(run, content.chunk);
  if (content.deflate != 0) options.filters.push_back(pentad::deflate(content.deflate));
  if (content.counted) {
    register_counting_filter(run);
    options.filters.push_back({.id = COUNTING_FILTER, .optional = false});
  }
  const File file(run->path, Mode::overwrite);
  file.write("data", values<T>(run, run->item, content.shape), options);
  file.close();
}

void append_array(Run* run) {
  const auto batch = values<float>(run, 0, run->content->chunk);
  const std::uint64_t columns = batch.shape()[1];
  const File file(run->path, Mode::overwrite);
  const Dataset dataset = file.create_dataset<float>(
      "data", {0, columns}, {.max_shape = {pentad::unlimited, columns}, .chunks = batch.shape()});
  for (std::uint64_t row = 0; row < run->content->shape[0]; row += batch.shape()[0]) dataset.append(batch);
  file.close();
}

void write_datasets(Run* run) {
  const File file(run->path, Mode::overwrite);
  for (std::size_t i = 0; i < run->content->items; ++i) {
    file.write(item_name(run, i).text, values<double>(run, i, run->content->shape));
  }
  file.close();
}

void write_attributes(Run* run) {
  const File file(run->path, Mode::overwrite);
  for (std::size_t i = 0; i < run->content->items; ++i) {
    file.set_attribute(item_name(run, i).text, *static_cast<const double*>(item_values(run, i)));
  }
  file.close();
}

void read_new(Run* run) {
  const Dataset dataset = open_array(run);
  for (std::size_t i = 0; i < run->piece_count; ++i) {
    const pentad::Array<double> array = dataset.read<double>(selection(run, i));
    check_values(run, run->item, i, array.data(), array.size());
  }
}

template <class T>
void read_kept(Run* run) {
  const std::span kept(static_cast<T*>(run->kept), run->piece_elements);
  const Dataset dataset = open_array(run);
  after_open(run);
  for (std::size_t i = 0; i < run->piece_count; ++i) {
    dataset.read_into(kept, selection(run, i));
    check_values(run, run->item, i, kept.data(), kept.size());
  }
  before_close(run);
}

void view_array(Run* run) {
  const pentad::View<double> view = open_array(run).view<double>();
  sum_values(run, view.data(), view.size());
}

void read_datasets(Run* run) {
  const File file = open_file(run);
  for (std::size_t i = 0; i < run->content->items; ++i) {
    const pentad::Array<double> array = file.read<double>(item_name(run, i).text);
    check_values(run, i, 0, array.data(), array.size());
  }
}

}  // namespace

const Side side = {
    .write_array =
        [](Run* run) { run->content->type == I32 ? write_array<std::int32_t>(run) : write_array<double>(run); },
    .append_array = append_array,
    .write_datasets = write_datasets,
    .write_attributes = write_attributes,
    .read_new = read_new,
    .read_kept = [](Run* run) { run->content->type == I32 ? read_kept<std::int32_t>(run) : read_kept<double>(run); },
    .view_array = view_array,
    .read_datasets = read_datasets,
};
