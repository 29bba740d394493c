#include "dataset/run_writer.hpp"

#include <algorithm>

namespace pentad {
namespace {

constexpr std::uint64_t largest_converted_run = 256 * kib;
/// A cluster costs a read and a write.
constexpr std::size_t least_clustered = 3;
constexpr std::size_t most_queued = 65536;

}  // namespace

void RunWriter::write(const Part& part, Address chunk) {
  for_each_cluster(part, store_.element_size(), [&](std::span<const Run> runs) {
    if (runs.size() >= least_clustered) return write_cluster(runs, chunk);
    for (const Run& run : runs) write_alone(run, chunk);
  });
}

void RunWriter::convert(const Run& run, std::byte* to) const {
  const std::size_t size = store_.element_size();
  const std::size_t from_size = in_.conversion.from_size();
  if (has_gaps_) zero_bytes({to, run.length * size});
  in_.conversion.run({in_.data + run.memory * from_size, from_size}, {to, size}, run.length);
}

void RunWriter::write_alone(const Run& run, Address chunk) {
  const std::size_t size = store_.element_size();
  if (in_.conversion.is_copy())
    return queue(chunk + run.stored * size, {in_.data + run.memory * size, run.length * size});
  const std::uint64_t most = std::max<std::uint64_t>(largest_converted_run / size, 1);
  for (std::uint64_t done = 0; done < run.length; done += most) {
    const Run part{run.stored + done, run.memory + done, std::min(most, run.length - done)};
    Buffer converted(part.length * size);
    convert(part, converted.data());
    const Bytes bytes = converted;
    store_.write(chunk + part.stored * size, {&bytes, 1});
  }
}

void RunWriter::write_cluster(std::span<const Run> runs, Address chunk) {
  finish();
  const std::size_t size = store_.element_size();
  const std::uint64_t first = runs[0].stored;
  Buffer all((runs.back().end() - first) * size);
  const MutableBytes room = all;
  store_.read(chunk + first * size, {&room, 1});
  for (const Run& run : runs) convert(run, all.data() + (run.stored - first) * size);
  const Bytes bytes = all;
  store_.write(chunk + first * size, {&bytes, 1});
}

void RunWriter::queue(Address address, Bytes bytes) {
  if (address != queued_range_.end() || queued_.size() >= most_queued) {
    finish();
    queued_range_.address = address;
  }
  queued_range_.size += bytes.size();
  if (!queued_.empty() && queued_.back().data() + queued_.back().size() == bytes.data()) {
    queued_.back() = {queued_.back().data(), queued_.back().size() + bytes.size()};
  } else {
    queued_.push_back(bytes);
  }
}

void RunWriter::finish() {
  if (!queued_.empty()) store_.write(queued_range_.address, queued_);
  queued_.clear();
  queued_range_ = {0, 0};
}

}  // namespace pentad
