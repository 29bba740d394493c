#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pentad/file.hpp"
#include "pentad/jld/value.hpp"  // IWYU pragma: export

/// Julia's JLD and JLD2 files. Type names are data: nothing in a file is evaluated. Every function is thread-safe.
namespace pentad::jld {

/// Loads a variable, or a group as a dictionary. Throws `Errc::unsupported`, with the name of the type, if it holds
/// anything that cannot be loaded. A file without a Julia header is read as JLD, as JLD.jl does.
Value load(const std::filesystem::path& file, std::string_view name);
Value load(const Object& object);

/// Loads all variables, as a dictionary. What cannot be loaded is `Kind::unsupported`.
Value load(const std::filesystem::path& file);
/// The same for a group, or for one variable.
Value load_all(const Object& object);

/// For arrays of more than 8 KiB.
enum class Compression : std::uint8_t {
  none,
  /// JLD.jl's `compress=true`.
  blosc,
  /// Its `compress=true, compatible=true`, which every HDF5 reader knows.
  deflate,
};

/// A slash in a name makes a group.
using Variables = std::vector<std::pair<std::string, Value>>;

/// Writes a JLD file. One that exists is replaced only once the new one is whole. Refuses what JLD.jl could not load:
/// records, cycles and strings with a NUL.
void save(const std::filesystem::path& file, const Variables& variables, Compression compression = Compression::none);

/// Whether the file that holds the object has the header of JLD or JLD2.
bool is_julia_file(const Object& object);
/// Whether a link of that name belongs to the format, and so is no variable.
bool is_reserved(std::string_view name) noexcept;

/// What is known of a variable without loading it.
struct Summary {
  /// As `Value::type_name`.
  std::string type_name;
  /// Set for an array.
  std::optional<Shape> shape;
  bool is_supported = true;
};

Summary summarize(const Dataset& dataset);

/// A number or an array of numbers that lies in one dataset. The dataset's axes are Julia's in reverse, so its
/// row-major order is Julia's column-major order. Reading it as `dataset.type().native()` gives elements of `type`.
struct PlainArray {
  Dataset dataset;
  /// As in `Numbers`.
  Datatype type;
  /// Julia's. An empty array's dataset may be null, with no axes to match.
  Shape shape;
};

/// Nothing if the dataset holds some other kind of value.
std::optional<PlainArray> as_plain_array(Dataset dataset);
/// Throws `Errc::type_mismatch`, naming the variable's type, if it is some other kind of value.
PlainArray find_plain_array(const Group& group, std::string_view name);

}  // namespace pentad::jld
