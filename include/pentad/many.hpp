#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "pentad/array.hpp"
#include "pentad/error.hpp"
#include "pentad/options.hpp"

// One array from each of many HDF5, JLD or netCDF files. A JLD array has Julia's shape and order of axes, in selections
// as in results.

namespace pentad {

/// File names, packed so that a million cost little more than their text. Made from any range of strings or paths.
class Paths {
 public:
  Paths() = default;
  Paths(std::initializer_list<std::filesystem::path> paths) : Paths(std::views::all(paths)) {}
  template <std::ranges::input_range Range>
    requires std::convertible_to<std::ranges::range_reference_t<Range>, std::filesystem::path> &&
             (!std::convertible_to<Range, std::filesystem::path>)
  Paths(Range&& paths) {
    for (const auto& path : paths) {
      if constexpr (std::convertible_to<decltype(path), std::string_view>) {
        push_back(path);
      } else {
        push_back(static_cast<const std::filesystem::path&>(path).native());
      }
    }
  }

  void push_back(std::string_view path) { ends_.push_back(text_.append(path).size()); }
  std::size_t size() const noexcept { return ends_.size(); }
  std::string_view operator[](std::size_t index) const noexcept {
    const std::size_t start = index == 0 ? 0 : ends_[index - 1];
    return {text_.data() + start, ends_[index] - start};
  }

 private:
  std::string text_;
  std::vector<std::size_t> ends_;
};

/// The HDF5, JLD and netCDF files in a folder, except hidden ones, or the files that a shell's glob matches. They are
/// sorted with numbers by value, so 2 comes before 10. Throws `Errc::not_found` if there are none.
Paths find_files(const std::filesystem::path& place);

/// How arrays become one. The first file that opens sets the shape and type that the others must match.
enum class Join : std::uint8_t {
  /// Along a new first axis. The shapes must be equal.
  stack,
  /// Along their first axis. The other axes must be equal.
  concatenate,
};

struct ManyOptions {
  /// The part to take from each array. For JLD files it cannot be a `Region`.
  Selection selection;
  /// In place of `selection`, for a part that depends on the array's shape. It is called on any thread.
  std::function<Selection(const Shape&)> select;
  /// `read_many` stacks unless this is set. A `ManyReader` requires its files to match only if it is set.
  std::optional<Join> join;
  /// What to convert the elements to. Otherwise they are native, and files that are joined must agree on their type.
  std::optional<Datatype> type;
  /// Spares a JLD array the copy that makes it row-major, unless it is concatenated.
  bool keep_column_major = false;
  /// The bytes that a `ManyReader` holds ahead of its caller, or else one array that is larger.
  std::uint64_t read_ahead = std::uint64_t{64} << 20;
  FileOptions file;

  // These three run on the calling thread, the first two in the order of the paths. What they throw ends the call.

  /// If set, a file that cannot be read or does not match is passed here and left out. Otherwise that is an error.
  std::function<void(std::size_t index, const Error& error)> on_bad_file;
  /// Tells how many rows of the result of `read_many` a file has filled.
  std::function<void(std::size_t index, std::uint64_t rows)> on_read;
  /// Called every few hundredths of a second during a call, so that it can be interrupted.
  std::function<void()> check_in;
};

/// Elements from one file, or from several that have been joined.
struct ManyValues : Values {
  /// Set only under `keep_column_major`: within one file's elements, the first axis is the fastest.
  bool is_column_major = false;
};

/// `read_many` for a type that is known only at run time.
ManyValues read_many_values(Paths paths, std::string name, ManyOptions options = {});

/// What `read_many` and `read_each` can return: numbers, plain structs and `std::string_view`.
template <class T>
concept PlainElement = Element<T> && std::is_trivially_copyable_v<T>;

/// Reads the dataset or variable `name` from every file, on all cores, into one array in the order of the paths. An
/// error names the first file that is bad. It is also an error if no file is left to join.
template <PlainElement T>
Array<T> read_many(Paths paths, std::string name, ManyOptions options = {}) {
  options.type = type_of<T>();
  options.keep_column_major = false;
  ManyValues values = read_many_values(std::move(paths), std::move(name), std::move(options));
  Array<T> array;
  array.arena() = std::move(values.arena);
  static_cast<Span<T>&>(array) = {reinterpret_cast<T*>(const_cast<std::byte*>(values.bytes.data())), values.shape};
  return array;
}

/// What was read from one file.
struct FileValues : ManyValues {
  /// The file's place among the paths.
  std::size_t index = 0;

  /// The elements, with their axes reversed if they are column-major. Throws `Errc::type_mismatch` unless they are `T`.
  template <PlainElement T>
  Span<const T> as() const& {
    return {reinterpret_cast<const T*>(bytes.data()), shape_as(type_of<T>())};
  }
  template <PlainElement T>
  void as() && = delete;

 private:
  Shape shape_as(const Datatype& wanted) const;
};

/// Hands out one file's array at a time, in the order of the paths, while other threads read ahead in bounded memory.
/// They start with the first call to `next`. One thread may use a reader at a time; a forked child can go on with it.
/// Relative paths start from the working folder in which the reader was made.
class ManyReader {
 public:
  ManyReader(Paths paths, std::string name, ManyOptions options = {});
  ManyReader(ManyReader&& other) noexcept;
  ManyReader& operator=(ManyReader&& other) noexcept;
  /// Waits for the files that are being read.
  ~ManyReader();

  const Paths& paths() const noexcept;
  /// Nothing after the last file. After an error about a file, the next call goes on with the file that follows.
  std::optional<FileValues> next();

  class Iterator {
   public:
    using value_type = FileValues;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(ManyReader& reader) : reader_(&reader), current_(reader.next()) {}
    const FileValues& operator*() const { return current_.value(); }  // NOLINT(bugprone-unchecked-optional-access)
    Iterator& operator++() {
      current_.reset();
      current_ = reader_->next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const noexcept { return !current_; }

   private:
    ManyReader* reader_;
    std::optional<FileValues> current_;
  };
  Iterator begin() { return Iterator(*this); }
  static std::default_sentinel_t end() noexcept { return {}; }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A reader that converts the elements to `T`: `for (const FileValues& file : read_each<double>(paths, "x"))`.
template <PlainElement T>
ManyReader read_each(Paths paths, std::string name, ManyOptions options = {}) {
  options.type = type_of<T>();
  return {std::move(paths), std::move(name), std::move(options)};
}

}  // namespace pentad
