#pragma once

#include <netcdf.h>

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "base/function_ref.hpp"
#include "pentad/netcdf.hpp"

namespace pentad::netcdf::c {

/// What the C interface knows about an open file besides the model.
struct Opening {
  Opening(File its_file, std::string its_path, int its_mode, bool its_is_new)
      : file(std::move(its_file)),
        path(std::move(its_path)),
        mode(its_mode),
        is_defining(its_is_new),
        is_new(its_is_new) {}

  /// Only files of the whole netCDF-4 model change between define mode and data mode by themselves.
  bool is_strict() const noexcept { return file.format() != Format::netcdf4; }
  /// For a new dimension, variable and the like. Throws where that is not allowed now, as does the next.
  void begin_definition();
  void begin_data_access();
  /// Outside define mode, a strict file allows only changes that do not lengthen its header.
  void begin_change(bool grows);
  /// Follows any write or change.
  void end_change() const;

  const File file;
  const std::string path;
  const int mode;
  std::atomic<bool> is_defining;
  /// Until the first definitions of a new file are ended.
  std::atomic<bool> is_new;
  /// The caller's memory that holds the file, if any. It is freed here unless it is `NC_MEMIO_LOCKED`.
  NC_memio image{};
  CacheSettings reported_cache;
};

/// Returns the ID of the root group.
int add_opening(std::shared_ptr<Opening> opening);
/// These throw `NC_EBADID` if there is none.
std::shared_ptr<Opening> find_opening(int ncid);
std::shared_ptr<Opening> take_opening(int ncid);
/// Returns the first failure.
int close_all() noexcept;

/// The process's settings for files that it opens now.
Options chosen_options(Format format);
CacheSettings reported_cache();

/// What an `ncid` stands for.
struct Place {
  explicit Place(int its_ncid);
  int ncid_of(const Group& other) const noexcept { return (ncid & ~0xffff) | other.id(); }
  Variable variable(int varid) const { return group.variable(varid); }
  Attributes attributes(int varid) const {
    return varid == NC_GLOBAL ? group.attributes() : variable(varid).attributes();
  }
  bool is_classic() const noexcept { return !is_hdf5(opening->file.format()); }

  int ncid;
  std::shared_ptr<Opening> opening;
  Group group;
};

/// Ends the call with this result.
[[noreturn]] void stop(int status);
inline void require(bool condition, int status = NC_EINVAL) {
  if (!condition) stop(status);
}
/// For a nested call.
inline void check(int status) { require(status == NC_NOERR, status); }

/// Turns what `body` throws into a result.
int run(FunctionRef<int()> body) noexcept;

/// Runs a body that returns a result, or nothing for success.
template <class Body>
int call(const Body& body) noexcept {
  return run([&] {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return NC_NOERR;
    } else {
      return body();
    }
  });
}

template <class Body>
int call(int ncid, const Body& body) noexcept {
  return call([&] { return body(Place(ncid)); });
}

template <class Out, class Value>
void give(Out* out, Value value) {
  if (out != nullptr) *out = static_cast<Out>(value);
}

template <class Out, class Range>
void give_each(Out* out, const Range& values) {
  if (out == nullptr) return;
  for (const auto value : values) *out++ = static_cast<Out>(value);
}

void give_text(char* out, std::string_view text);
/// Throws `NC_EINVAL` for a null pointer.
std::string_view given(const char* text);

constexpr TypeId type_id(nc_type type) { return static_cast<TypeId>(type); }

/// The type in the file of `to` that is the same as `type` of `from`. Throws `NC_EBADTYPE` if there is none.
TypePtr counterpart(const Place& from, const Type& type, const Place& to);

}  // namespace pentad::netcdf::c
