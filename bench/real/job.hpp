// One repetition of a row, and the steps that most rows are made of.
#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "data.hpp"
#include "library.hpp"

namespace bench {

struct Settings {
  std::filesystem::path folder;
  bool large_cache = false;
  /// `SIGALRM` ends the process if a repetition takes longer. Zero for no limit.
  std::chrono::milliseconds limit{};
  /// If set, the checksum of everything that is read is added to it.
  std::atomic<std::uint64_t>* digest = nullptr;
};

class Job {
 public:
  explicit Job(const Settings& settings) : settings_(settings) { start_clock(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// What came before is left out of the time.
  void start_clock();
  std::chrono::nanoseconds elapsed() const { return std::chrono::steady_clock::now() - started_; }

  File open(File::Mode mode = File::Mode::read, const std::string& name = "data.h5") const {
    return {settings_.folder / name, mode, settings_.large_cache};
  }
  /// Makes `edited.h5` a copy of `data.h5` that is wholly on disk.
  void copy_for_editing() const;

  /// Each result goes here, from any thread or forked child.
  void take(std::span<const std::byte> result) const;
  void take(std::string_view result) const { take(std::as_bytes(std::span(result))); }

  /// Reads each pick into a new array.
  void read(const Dataset& dataset, Type type, std::span<const Pick> picks) const;

 private:
  const Settings& settings_;
  std::chrono::steady_clock::time_point started_;
};

using Work = std::function<void(Job&)>;

Pick whole(const Extents& shape);
/// Boxes of `tile` that cover `shape` in row-major order.
std::vector<Pick> tiles(const Extents& shape, const Extents& tile);
/// `count` boxes of `box` at seeded places.
std::vector<Pick> windows(const Extents& shape, const Extents& box, std::size_t count);

/// Opens the dataset `data` in the file `name`, and reads the picks.
Work reading(Type type, std::vector<Pick> picks, const std::string& name = "data.h5");

struct Writing {
  Layout layout;
  Look look = Look::field;
  /// Written in turn, or appended if the layout grows. Each takes the next values, starting over when they run out.
  std::vector<Pick> picks;
  /// Of the values, if not that of the layout.
  std::optional<Type> type;
  bool flushes_each = false;
  /// Whether to write to a copy of the existing file.
  bool edits = false;
};
/// Writes the dataset `data`.
Work writing(Writing plan);

/// These return nothing if there is no such row.
Work real_use_row(const std::string& name);
Work scale_row(const std::string& name);
Work sweep_row(const std::string& name, std::uint64_t largest);

}  // namespace bench
