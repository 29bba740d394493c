#include "cat.hpp"

#include <array>
#include <filesystem>

#include "arrays.hpp"
#include "failure.hpp"
#include "jld_literal.hpp"
#include "jld_view.hpp"
#include "netcdf_view.hpp"
#include "pentad/file.hpp"

namespace pentad::cli {
namespace {

enum class Format { text, json, csv, npy };

Format choose_format(const CatOptions& options) {
  const std::filesystem::path extension = std::filesystem::path(options.output.value_or("")).extension();
  if (extension == ".npy") {
    if (!options.format.empty()) throw UsageError("--format does not apply to a .npy file");
    return Format::npy;
  }
  const auto is = [&](std::string_view name, std::string_view usual_extension) {
    return options.format.empty() ? extension == usual_extension : options.format == name;
  };
  if (is("json", ".json")) return Format::json;
  if (is("csv", ".csv")) return Format::csv;
  if (is("text", options.output ? ".txt" : "")) return Format::text;
  throw UsageError(options.format.empty() ? "--output must end in .npy, .json, .csv or .txt, unless --format is given"
                                          : "--format must be text, json or csv");
}

/// The library's errors say where they happened. This makes ours do the same.
template <class Action>
auto naming_source(const CatOptions& options, const Action& action) {
  try {
    return action();
  } catch (Error& error) {
    if (options.attribute) error.add_context(fmt::format("attribute '{}'", *options.attribute));
    error.add_context(fmt::format("{}: {}", options.file, options.path));
    throw;
  }
}

void with_output(const std::string& owner_file, const CatOptions& options, const std::function<void(Output&)>& fill) {
  std::optional<PendingFile> file;
  if (options.output) {
    const std::array<std::filesystem::path, 2> inputs{options.file, owner_file};
    file.emplace(*options.output, inputs, options.force);
  }
  Output output = file ? Output(*file) : Output();
  fill(output);
  output.flush();
  if (file) file->commit();
}

void write(const Excerpt& excerpt, const std::string& owner_file, References references, Format format,
           const CatOptions& options) {
  with_output(owner_file, options, [&](Output& output) {
    switch (format) {
      case Format::text: write_text(excerpt, references, output); break;
      case Format::json: write_json(excerpt, references, output); break;
      case Format::csv: write_csv(excerpt, references, options.output.has_value(), output); break;
      case Format::npy: write_npy(excerpt, output); break;
    }
  });
}

void write_julia(const Object& variable, const Subscript& subscript, Format format, const CatOptions& options) {
  const JuliaExcerpt part(variable, subscript);
  if (format == Format::csv || format == Format::npy || part.is_plain_text())
    return part.as_array([&](const Excerpt& excerpt) { write(excerpt, variable.file_name(), {}, format, options); });
  const Syntax syntax = format == Format::json ? Syntax::json : Syntax::text;
  with_output(variable.file_name(), options,
              [&](Output& output) { naming_source(options, [&] { write_literal(part.value(), syntax, output); }); });
}

}  // namespace

void cat(const CatOptions& options) {
  const Format format = choose_format(options);
  const Subscript subscript = parse_slice_option(options.slice);
  if (const auto file = open_as_netcdf(options.file, options.hdf5)) {
    return with_netcdf_array(*file, options.path, options.attribute,
                             [&](const Readable& source, const Shape& shape, const Shape& chunks) {
                               write(naming_source(options, [&] { return Excerpt(source, shape, subscript, chunks); }),
                                     options.file, {}, format, options);
                             });
  }
  const Object object = File(options.file).object(options.path);
  if (!options.hdf5 && !options.attribute && is_julia_variable(object, options.path))
    return write_julia(object, subscript, format, options);
  const auto write_from = [&](const auto& source) {
    write(naming_source(options, [&] { return Excerpt(source, subscript); }), object.file_name(), References(object),
          format, options);
  };
  if (options.attribute) {
    write_from(object.attribute(*options.attribute));
  } else {
    write_from(object.as_dataset());
  }
}

}  // namespace pentad::cli
