#include "copy.hpp"

#include "chunking_rules.hpp"
#include "failure.hpp"
#include "netcdf_view.hpp"
#include "output.hpp"
#include "pentad/file.hpp"
#include "progress.hpp"

namespace pentad::cli {
namespace {

double share_done(const CopyProgress& progress) {
  const auto work = [](std::uint64_t objects, std::uint64_t bytes) {
    constexpr double bytes_per_object = 4096;
    return static_cast<double>(objects) * bytes_per_object + static_cast<double>(bytes);
  };
  return work(progress.objects, progress.bytes) / work(progress.total_objects, progress.total_bytes);
}

void copy_to(const PendingFile& output, const CopyArguments& arguments, const CopyOptions& options,
             ChunkingRules& rules) {
  // A whole netCDF-4 file stays valid as HDF5 copies it, which need not decode its chunks.
  const bool is_whole = arguments.path.find_first_not_of('/') == std::string::npos;
  const bool as_hdf5 = arguments.hdf5 || (is_whole && !netcdf::is_classic_file(arguments.input));
  output.naming([&] {
    if (const auto view = open_as_netcdf(arguments.input, as_hdf5)) {
      return copy_netcdf(*view, arguments.path, output.temporary(), rules);
    }
    const File source(arguments.input);
    const Object part = source.object(arguments.path);
    if (part == source) return copy_file(source, output.temporary(), options, Mode::overwrite).close();
    const File file(output.temporary(), Mode::overwrite);
    file.copy(part, part.path(), options);
    file.close();
  });
}

}  // namespace

void copy(const CopyArguments& arguments) {
  ChunkingRules rules(arguments.chunks, arguments.filters);
  // A file can be replaced by all of itself, but not by a part.
  std::vector<std::filesystem::path> protected_files;
  if (arguments.path != "/") protected_files.emplace_back(arguments.input);
  PendingFile output(arguments.output, protected_files, arguments.force);
  const OldOutput old(arguments.output);
  old.lock();
  // It may be the input, which is read under a shared lock of its own.
  old.share();

  ProgressBar bar("objects");
  CopyOptions options;
  if (arguments.null_outside_references) options.outside_references = OutsideReferences::null_between_files;
  options.null_broken_references = arguments.null_broken_references;
  options.choose_chunking = [&](const Dataset& dataset, Chunking& chunking) {
    rules.apply(dataset.path(), dataset.shape(), dataset.type().size(), chunking);
  };
  if (bar.is_visible()) {
    options.progress = [&](const CopyProgress& done) { bar.show(share_done(done), done.objects, done.total_objects); };
  }
  copy_to(output, arguments, options, rules);
  rules.require_all_used();

  output.sync();
  old.lock();
  output.commit();
}

}  // namespace pentad::cli
