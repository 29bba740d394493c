#include "dataset/run_writer.hpp"

#include <algorithm>

#include "dataset/chunked_array.hpp"

namespace pentad {
namespace {

constexpr std::uint64_t largest_converted_run = 256 * kib;
constexpr std::uint64_t largest_cluster = 64 * kib;
/// A cluster costs a read and a write.
constexpr std::size_t least_clustered = 3;
constexpr std::size_t most_queued = 65536;

}  // namespace

void RunWriter::write(const Part& part, Address chunk) {
  const std::size_t size = store_.element_size();
  const bool may_cluster = !part.is_one_run();
  part.for_each_run([&](std::uint64_t stored, std::uint64_t memory, std::uint64_t length) {
    const Run run{{chunk + stored * size, length * size}, in_.data + memory * in_.conversion.from_size()};
    const bool is_short = may_cluster && run.stored.size < call_cost;
    if (!cluster_.empty() && (!is_short || run.stored.address - cluster_.back().stored.end() > call_cost ||
                              run.stored.end() - cluster_[0].stored.address > largest_cluster)) {
      write_cluster();
    }
    is_short ? cluster_.push_back(run) : write_alone(run);
  });
  write_cluster();
}

void RunWriter::convert(const std::byte* from, MutableBytes to) const {
  const std::size_t size = store_.element_size();
  if (has_gaps_) zero_bytes(to);
  in_.conversion.run({from, in_.conversion.from_size()}, {to.data(), size}, to.size() / size);
}

void RunWriter::write_alone(const Run& run) {
  if (in_.conversion.is_copy()) return queue(run.stored.address, {run.from, run.stored.size});
  const std::size_t size = store_.element_size();
  const std::uint64_t most = std::max<std::uint64_t>(largest_converted_run / size, 1) * size;
  for (std::uint64_t done = 0; done < run.stored.size; done += most) {
    Buffer converted(std::min(most, run.stored.size - done));
    convert(run.from + done / size * in_.conversion.from_size(), converted);
    const Bytes bytes = converted;
    store_.write(run.stored.address + done, {&bytes, 1});
  }
}

void RunWriter::write_cluster() {
  if (cluster_.size() < least_clustered) {
    for (const Run& run : cluster_) write_alone(run);
  } else {
    finish();
    const Address start = cluster_[0].stored.address;
    Buffer all(cluster_.back().stored.end() - start);
    const MutableBytes room = all;
    store_.read(start, {&room, 1});
    for (const Run& run : cluster_) convert(run.from, room.subspan(run.stored.address - start, run.stored.size));
    const Bytes bytes = all;
    store_.write(start, {&bytes, 1});
  }
  cluster_.clear();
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
