// The command line of the programs for the real-use set and the sweep.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <new>
#include <set>

#include "job.hpp"

namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

constexpr const char* usage =
    "usage: PROGRAM run ROW FOLDER 0 [WORD...]       do the row once, and print a digest of what it read\n"
    "       PROGRAM time ROW FOLDER LIMIT [WORD...]  time it, and give up after LIMIT milliseconds unless that is 0\n"
    "A timed row that starts in an empty FOLDER also removes its file.\n"
    "words: tuned (a large chunk cache), cold (empty the page cache first), small (draws of at most 16 MiB)\n";

void evict(const fs::path& folder) {
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    const int descriptor = open(file.path().c_str(), O_RDONLY);
    fdatasync(descriptor);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    close(descriptor);
  }
}

/// Unlike `getrusage`'s, it owes nothing to the parent process.
std::uint64_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string key;
  while (status >> key && key != "VmHWM:") {
  }
  std::uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

void time_row(const std::string& row, const bench::Work& work, const bench::Settings& settings, bool is_cold) {
  const fs::path& folder = settings.folder;
  const bool writes = fs::is_empty(folder);
  const auto began = std::chrono::steady_clock::now();
  const auto goes_on = [&](int done) {
    const auto spent = std::chrono::steady_clock::now() - began;
    return (done < 3 && spent < 500ms) || (done < 50 && spent < 10ms);
  };
  for (int done = 0; goes_on(done); ++done) {
    if (is_cold) evict(folder);
    bench::Job job(settings);
    work(job);
    if (writes) fs::remove(folder / "data.h5");
    const std::chrono::nanoseconds elapsed = job.elapsed();
    std::cout << "BENCH " << row << " rep " << done << " ns " << elapsed.count() << '\n' << std::flush;
  }
  std::cout << "BENCH " << row << " peak 0 bytes " << peak_bytes() << '\n';
}

void run_row(const std::string& row, const bench::Work& work, bench::Settings settings) {
  // Forked workers add to it too.
  void* shared = mmap(nullptr, sizeof(std::uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  settings.digest = new (shared) std::atomic<std::uint64_t>(0);
  bench::Job job(settings);
  work(job);
  std::cout << "BENCH " << row << " digest 0 sum " << *settings.digest << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 4 || (arguments[0] != "run" && arguments[0] != "time")) {
    std::cerr << usage;
    return EXIT_FAILURE;
  }
  const std::string& row = arguments[1];
  const std::set<std::string> words(arguments.begin() + 4, arguments.end());
  bench::Work work = bench::real_use_row(row);
  if (!work) work = bench::scale_row(row);
  if (!work) work = bench::sweep_row(row, words.contains("small") ? 16 << 20 : 1 << 30);
  if (!work) throw std::runtime_error("there is no row " + row);
  const bench::Settings settings{arguments[2], words.contains("tuned"), 1ms * std::stol(arguments[3])};
  if (arguments[0] == "time") {
    time_row(row, work, settings, words.contains("cold"));
  } else {
    run_row(row, work, settings);
  }
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
