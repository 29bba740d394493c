#include "many/job.hpp"

#include <algorithm>
#include <new>

#include "base/fail.hpp"
#include "storage/file_storage.hpp"

namespace pentad {
namespace {

/// Writers label the same text as ASCII or as UTF-8.
bool is_variable_text(const Datatype& type) {
  const auto* sequence = type.as<SequenceType>();
  return sequence != nullptr && sequence->is_string;
}

}  // namespace

std::string working_prefix() {
  const std::string folder = working_folder();
  std::error_code ignored;
  return std::filesystem::exists(folder, ignored) ? folder + '/' : "";
}

std::filesystem::path ManyJob::place_of(std::size_t index) const {
  const std::string_view path = paths[index];
  if (path.empty() || path.starts_with('/')) return path;
  std::string place;
  place.reserve(folder.size() + path.size());
  return std::move(place.append(folder).append(path));
}

void ManyJob::naming(std::size_t index, FunctionRef<void()> action) const {
  try {
    action();
  } catch (Error& error) {
    const std::string_view message = error.what();
    const std::string lead = place_of(index).native() + ": ";
    if (message.starts_with(lead)) fail(error.code(), "{}: {}", paths[index], message.substr(lead.size()));
    error.add_context(fmt::format("{}: {}", paths[index], name));
    throw;
  } catch (const std::bad_alloc&) {
    fail(Errc::out_of_range, "{}: {}: there is not enough memory to read it", paths[index], name);
  }
}

void ManyJob::report(std::size_t index, const std::exception_ptr& failure) const {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    if (!options.on_bad_file) throw;
    options.on_bad_file(index, error);
  }
}

Pattern::Pattern(Join join, std::string_view first_path, Datatype type, Shape shape)
    : join_(join), first_path_(first_path), type_(std::move(type)), shape_(std::move(shape)) {
  if (join == Join::concatenate && shape_.empty()) {
    fail(Errc::invalid_argument, "it is a single value, which can be stacked but not concatenated");
  }
  row_ = Shape(std::span<const std::uint64_t>(shape_).subspan(join == Join::stack ? 0 : 1));
}

std::uint64_t Pattern::rows_of(const Datatype& type, const Shape& shape) const {
  if (type != type_ && !(is_variable_text(type) && is_variable_text(type_))) {
    fail(Errc::type_mismatch, "its type is {}, but in {} it is {}", to_string(type), first_path_, to_string(type_));
  }
  if (shape.rank() != shape_.rank() || !std::equal(row_.begin(), row_.end(), shape.end() - row_.rank())) {
    fail(Errc::invalid_argument, "its shape {} cannot be {} with {} from {}", to_string(shape),
         join_ == Join::stack ? "stacked" : "concatenated", to_string(shape_), first_path_);
  }
  return join_ == Join::stack ? 1 : shape[0];
}

}  // namespace pentad
