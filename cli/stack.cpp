#include "stack.hpp"

#include <cstdio>
#include <iterator>
#include <optional>

#include "convert/conversion.hpp"
#include "element.hpp"
#include "escape.hpp"
#include "excerpt.hpp"
#include "failure.hpp"
#include "file_list.hpp"
#include "many/extension.hpp"
#include "npy.hpp"
#include "output.hpp"
#include "pentad/file.hpp"
#include "progress.hpp"

namespace pentad::cli {
namespace {

namespace fs = std::filesystem;

/// The rows that came from one file.
struct Origin {
  std::string_view file;
  std::uint64_t first_row = 0;
  std::uint64_t rows = 0;
};

}  // namespace
}  // namespace pentad::cli

template <>
struct pentad::Describe<pentad::cli::Origin> {
  using Origin = cli::Origin;
  static Datatype type() {
    return compound<Origin>({{"file", &Origin::file}, {"first_row", &Origin::first_row}, {"rows", &Origin::rows}});
  }
};

namespace pentad::cli {
namespace {

class Inputs {
 public:
  explicit Inputs(const StackArguments& arguments) : arguments_(arguments) {
    options_.select = [slice = parse_slice_option(arguments.slice)](const Shape& shape) { return slice.select(shape); };
    options_.join = arguments.concatenate ? Join::concatenate : Join::stack;
    paths_ = list_files(arguments.files);
  }

  /// The most rows that there can be.
  std::uint64_t most_rows() const { return arguments_.concatenate ? unlimited : paths_.size(); }

  /// Those that writing `output` would replace.
  std::vector<fs::path> at(const fs::path& output) const {
    std::vector<fs::path> same;
    std::error_code ignored;
    if (!fs::exists(output, ignored)) return same;
    for (std::size_t index = 0; index < paths_.size(); ++index) {
      if (fs::equivalent(paths_[index], output, ignored)) same.emplace_back(paths_[index]);
    }
    return same;
  }

  /// Passes on each file's rows, for as long as `use` returns true, and returns where they came from. Files that are
  /// skipped are reported if `reports`. Throws if there are no others.
  std::vector<Origin> read(bool reports, const std::function<bool(const Values& rows)>& use) const {
    ProgressBar bar("files");
    ManyOptions options = options_;
    std::optional<Error> first_failure;
    if (arguments_.skip_bad) {
      options.on_bad_file = [&](std::size_t /*index*/, const Error& error) {
        if (!first_failure) first_failure = error;
        if (!reports) return;
        bar.erase();
        std::fprintf(stderr, "pentad: skipped %s\n", visible(error.what()).c_str());
      };
    }
    std::vector<Origin> origins;
    std::uint64_t filled = 0;
    ManyReader reader(paths_, arguments_.path, std::move(options));
    while (std::optional<FileValues> file = reader.next()) {
      if (!arguments_.concatenate) {
        Shape one_row{1};
        one_row.append(file->shape);
        file->shape = one_row;
      }
      origins.push_back({paths_[file->index], filled, file->shape[0]});
      filled += file->shape[0];
      if (!use(*file)) break;
      bar.show(static_cast<double>(file->index + 1) / static_cast<double>(paths_.size()), file->index + 1,
               paths_.size());
    }
    if (origins.empty() && first_failure)
      fail(first_failure->code(), "every file is bad, starting with {}", first_failure->what());
    return origins;
  }

 private:
  const StackArguments& arguments_;
  ManyOptions options_;
  Paths paths_;
};

void write_hdf5(const Inputs& inputs, const StackArguments& arguments) {
  PendingFile output(arguments.output, inputs.at(arguments.output), arguments.force);
  const OldOutput old(arguments.output);
  old.lock();
  output.naming([&] {
    const File file(output.temporary(), Mode::overwrite);
    std::optional<Dataset> joined;
    std::string name;
    const std::vector<Origin> origins = inputs.read(true, [&](const Values& rows) {
      if (!joined) {
        Shape shape = rows.shape;
        Shape limits = rows.shape;
        shape[0] = 0;
        limits[0] = inputs.most_rows();
        joined = file.create_dataset(arguments.path, rows.type, shape, {.max_shape = limits});
        name = joined->path();
      }
      joined->append(Source{rows.type, rows.bytes.data(), rows.shape});
      return true;
    });
    file.write(name + "_sources", origins);
    file.close();
  });
  output.sync();
  output.commit();
}

void write_origins(const std::vector<Origin>& origins, Output output) {
  output.text() = "file,first_row,rows\n";
  for (const Origin& origin : origins) {
    append_csv(output.text(), origin.file);
    fmt::format_to(std::back_inserter(output.text()), ",{},{}\n", origin.first_row, origin.rows);
    output.drain();
  }
  output.flush();
}

/// Strings get the width of the longest, so files that have any are read once just to measure them.
NpyLayout layout_for(const Inputs& inputs) {
  std::optional<NpyLayout> layout;
  inputs.read(false, [&](const Values& rows) {
    if (!layout) layout.emplace(rows.type);
    layout->measure(rows.bytes);
    return !rows.type.is_plain();
  });
  return layout.value();  // NOLINT(bugprone-unchecked-optional-access): `read` throws if it has no rows.
}

std::vector<Origin> write_array(const Inputs& inputs, Output output) {
  constexpr std::size_t smallest_unbuffered = 32 << 10;
  const NpyLayout layout = layout_for(inputs);
  const Datatype type = layout.type();
  std::optional<Conversion> conversion;
  Shape shape;
  std::vector<Origin> origins = inputs.read(true, [&](const Values& rows) {
    if (!conversion) {
      conversion.emplace(rows.type, type);
      shape = rows.shape;
      output.text() = layout.header(shape);
    }
    if (conversion->is_copy() && rows.bytes.size() >= smallest_unbuffered) {
      output.write(as_text(rows.bytes));
    } else if (const std::size_t count = rows.shape.elements(); count > 0) {
      std::string& text = output.text();
      const std::size_t end = text.size();
      text.resize(end + count * type.size());
      conversion->run({rows.bytes.data(), rows.type.size()}, {reinterpret_cast<std::byte*>(&text[end]), type.size()},
                      count);
      output.drain();
    }
    return true;
  });
  shape[0] = origins.back().first_row + origins.back().rows;
  output.rewrite_start(layout.header(shape));
  return origins;
}

void write_npy(const Inputs& inputs, const StackArguments& arguments) {
  const fs::path table_name = fs::path(arguments.output).replace_extension(".sources.csv");
  PendingFile array(arguments.output, inputs.at(arguments.output), arguments.force);
  PendingFile table(table_name, inputs.at(table_name), arguments.force);
  write_origins(write_array(inputs, Output(array)), Output(table));
  array.sync();
  table.sync();
  array.commit();
  table.commit();
}

}  // namespace

void stack(const StackArguments& arguments) {
  const bool is_npy = has_extension(arguments.output, {".npy"});
  if (!is_npy && !has_extension(arguments.output, {".h5", ".hdf5"})) {
    throw UsageError("--output must end in .h5, .hdf5 or .npy");
  }
  (is_npy ? write_npy : write_hdf5)(Inputs(arguments), arguments);
}

}  // namespace pentad::cli
