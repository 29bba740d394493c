#include "job.hpp"

#include <fcntl.h>
#include <libdeflate.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>

namespace bench {

namespace {

void set_alarm(std::chrono::milliseconds delay) {
  const itimerval timer{.it_value = {delay.count() / 1000, delay.count() % 1000 * 1000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

Job::~Job() { set_alarm({}); }

void Job::start_clock() {
  set_alarm(settings_.limit);
  started_ = std::chrono::steady_clock::now();
}

void Job::copy_for_editing() const {
  set_alarm({});
  const std::filesystem::path copy = settings_.folder / "edited.h5";
  std::filesystem::remove(copy);
  std::filesystem::copy_file(settings_.folder / "data.h5", copy);
  const int descriptor = ::open(copy.c_str(), O_RDONLY);
  fsync(descriptor);
  close(descriptor);
}

void Job::take(std::span<const std::byte> result) const {
  if (settings_.digest != nullptr) *settings_.digest += libdeflate_crc32(0, result.data(), result.size());
}

void Job::read(const Dataset& dataset, Type type, std::span<const Pick> picks) const {
  const std::size_t rank = dataset.shape().size();
  for (const Pick& pick : picks) {
    const std::size_t size = pick.elements(rank) * size_of(type);
    const std::shared_ptr<std::byte> array = new_array(size);
    dataset.read(type, array.get(), pick);
    take({array.get(), size});
  }
}

Pick whole(const Extents& shape) { return {Extents(shape.size()), shape}; }

std::vector<Pick> tiles(const Extents& shape, const Extents& tile) {
  std::vector<Pick> picks = {{}};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<Pick> finer;
    for (const Pick& pick : picks) {
      for (std::uint64_t start = 0; start < shape[axis]; start += tile[axis]) {
        Pick& part = finer.emplace_back(pick);
        part.start.push_back(start);
        part.count.push_back(std::min(tile[axis], shape[axis] - start));
      }
    }
    picks = std::move(finer);
  }
  return picks;
}

std::vector<Pick> windows(const Extents& shape, const Extents& box, std::size_t count) {
  Random random(1);
  std::vector<Pick> picks(count, whole(box));
  for (Pick& pick : picks) {
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      pick.start[axis] = random.below(shape[axis] - box[axis] + 1);
  }
  return picks;
}

Work reading(Type type, std::vector<Pick> picks, const std::string& name) {
  return [type, picks = std::move(picks), name](Job& job) {
    job.read(job.open(File::Mode::read, name).open("data"), type, picks);
  };
}

Work writing(Writing plan) {
  const Type type = plan.type.value_or(plan.layout.type);
  std::vector<std::byte> values = make_values(type, plan.layout.shape, plan.look);
  if (plan.layout.grows) plan.layout.shape[0] = 0;
  return [type, plan = std::move(plan), values = std::move(values)](Job& job) {
    if (plan.edits) {
      job.copy_for_editing();
      job.start_clock();
    }
    const File file = plan.edits ? job.open(File::Mode::edit, "edited.h5") : job.open(File::Mode::create);
    const Dataset dataset = plan.edits ? file.open("data") : file.create("data", plan.layout);
    std::size_t used = 0;
    for (const Pick& pick : plan.picks) {
      const std::size_t size = pick.elements(plan.layout.shape.size()) * size_of(type);
      if (used + size > values.size()) used = 0;
      plan.layout.grows ? dataset.append(type, &values[used], pick) : dataset.write(type, &values[used], pick);
      used += size;
      if (plan.flushes_each) file.flush();
    }
  };
}

}  // namespace bench
