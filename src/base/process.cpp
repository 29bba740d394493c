#include "base/process.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"

namespace pentad {
namespace {

constexpr std::size_t most_threads = 1024;

std::size_t cores_by_affinity() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::max(1U, std::thread::hardware_concurrency());
  return static_cast<std::size_t>(CPU_COUNT(&allowed));
}

/// No limit is written as `max` or -1, and a missing file means none too.
std::size_t cores_in_quota(std::istream& quota_file, std::istream& period_file) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(quota_file >> quota) || !(period_file >> period) || quota <= 0 || period <= 0) return most_threads;
  return divide_up(static_cast<std::uint64_t>(quota), static_cast<std::uint64_t>(period));
}

std::size_t cores_by_quota() {
  const std::filesystem::path root = "/sys/fs/cgroup";
  std::ifstream quota_v1(root / "cpu/cpu.cfs_quota_us");
  std::ifstream period_v1(root / "cpu/cpu.cfs_period_us");
  std::size_t cores = cores_in_quota(quota_v1, period_v1);

  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::/")) continue;
    // The quota of every ancestor binds too.
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      std::ifstream limit(root / group / "cpu.max");
      cores = std::min(cores, cores_in_quota(limit, limit));
      if (!group.has_relative_path()) break;
    }
  }
  return cores;
}

/// Dask, joblib, Ray and torchrun tell each of their worker processes its share of the cores in OpenMP's variable.
std::size_t cores_by_launcher() {
  const std::string_view setting = environment("OMP_NUM_THREADS");
  std::size_t count = 0;
  std::from_chars(setting.data(), setting.data() + setting.size(), count);
  return count > 0 ? count : most_threads;
}

std::size_t count_threads() {
  const std::string_view setting = environment("PENTAD_THREADS");
  if (setting.empty()) return std::min({cores_by_affinity(), cores_by_quota(), cores_by_launcher()});
  std::size_t count = 0;
  const char* end = setting.data() + setting.size();
  if (std::from_chars(setting.data(), end, count).ptr != end || count == 0 || count > most_threads) {
    fail(Errc::invalid_argument, "PENTAD_THREADS is \"{}\", but must be a number from 1 to {}", setting, most_threads);
  }
  return count;
}

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t thread_count() {
  static const std::size_t count = count_threads();
  return count;
}

std::uint32_t fork_generation() noexcept {
  static std::atomic<std::uint32_t> generation = 0;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation.load(std::memory_order_relaxed);
}

}  // namespace pentad
