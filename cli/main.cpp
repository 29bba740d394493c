// The only file that includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <memory>

#include "cat.hpp"
#include "check.hpp"
#include "copy.hpp"
#include "escape.hpp"
#include "failure.hpp"
#include "ls.hpp"
#include "run.hpp"
#include "stack.hpp"

namespace pentad::cli {
namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;
constexpr const char* hdf5_help = "Take the file as plain HDF5, even if it is netCDF-4 or JLD";

/// Makes `command` call `run`, and returns the options for its arguments to fill.
template <class Options>
Options& bind(CLI::App& command, void (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  command.callback([options, run] { run(*options); });
  return *options;
}

void add_ls(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("ls", "List the groups, datasets and links in a file");
  LsOptions& options = bind(command, ls);
  command.add_option("FILE", options.file, "An HDF5, netCDF or JLD file")->required();
  command.add_option("PATH", options.path, "The object to start from, if not the root");
  command.add_flag("-a,--attributes", options.attributes, "Show attributes too");
  command.add_flag("--json", options.json, "Print JSON in place of the tree");
  command.add_flag("--hdf5", options.hdf5, hdf5_help);
}

void add_cat(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("cat", "Print or export the values of a dataset or an attribute");
  CatOptions& options = bind(command, cat);
  command.add_option("FILE", options.file, "An HDF5, netCDF or JLD file")->required();
  command.add_option("PATH", options.path, "A dataset, or with --attribute any object")->required();
  command.add_option("-s,--slice", options.slice, "The part to take, as in NumPy: 0:10,::2")->type_name("SLICE");
  command
      .add_option_function<std::string>(
          "-a,--attribute", [&](const std::string& name) { options.attribute = name; }, "An attribute of PATH")
      ->type_name("NAME");
  command.add_option("-f,--format", options.format, "text (the default), json or csv")->type_name("FORMAT");
  command
      .add_option_function<std::string>(
          "-o,--output", [&](const std::string& path) { options.output = path; },
          "Write to this .npy, .json, .csv or .txt file")
      ->type_name("FILE");
  command.add_flag("--force", options.force, "Replace the output file if it exists");
  command.add_flag("--hdf5", options.hdf5, hdf5_help);
}

void add_check(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("check", "Verify files, and say what is damaged and where");
  command.add_option("FILE", bind(command, check).files, "HDF5 files")->required();
}

void add_copy(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("copy", "Compact, rechunk or recompress a file or part of it");
  CopyArguments& arguments = bind(command, copy);
  command.add_option("IN", arguments.input, "An HDF5 or netCDF file")->required();
  command.add_option("OUT", arguments.output, "The file to write, which with --force may be IN")->required();
  command.add_option("-p,--path", arguments.path, "The object to copy, if not all")->type_name("PATH");
  command.add_option("--chunks", arguments.chunks, "New chunks, such as 64,64 or auto. May be repeated")
      ->type_name("[DATASET=]SHAPE")
      ->allow_extra_args(false);
  CLI::Option* filters = command
                             .add_option_function<std::string>(
                                 "--filters", [&](const std::string& list) { arguments.filters = list; },
                                 "New filters, such as shuffle,zstd:5 or none")
                             ->type_name("LIST");
  CLI::Option* shuffle = command.add_flag("--shuffle")->description("Shuffle ahead of --deflate");
  const auto use_deflate = [&arguments, shuffle](const std::string& level) {
    arguments.filters = fmt::format("{}deflate:{}", shuffle->count() > 0 ? "shuffle," : "", level);
  };
  shuffle->needs(
      command.add_option_function<std::string>("--deflate", use_deflate, "Short for --filters deflate:LEVEL")
          ->type_name("LEVEL")
          ->excludes(filters));
  command.add_flag("--null-outside-references", arguments.null_outside_references,
                   "Make references out of PATH null, in place of copying their targets");
  command.add_flag("--null-broken-references", arguments.null_broken_references,
                   "Make references to deleted or damaged objects null, in place of failing");
  command.add_flag("--force", arguments.force, "Replace OUT if it exists");
  command.add_flag("--hdf5", arguments.hdf5, hdf5_help);
}

void add_stack(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("stack", "Join one dataset from each of many files into one array");
  StackArguments& arguments = bind(command, stack);
  command.add_option("PATH", arguments.path, "The dataset or variable to take")->required();
  command.add_option("FILES", arguments.files, "Files, folders, quoted globs, and lists: NAME.txt, @NAME or -")
      ->required();
  command.add_option("-o,--output", arguments.output, "The .h5 or .npy file to write")->type_name("FILE")->required();
  command.add_option("-s,--slice", arguments.slice, "The part to take, as in NumPy: 0:10,::2")->type_name("SLICE");
  command.add_flag("--concatenate", arguments.concatenate, "Join along the first axis, and not along a new one");
  command.add_flag("--skip-bad", arguments.skip_bad, "Report and leave out files that are bad or do not match");
  command.add_flag("--force", arguments.force, "Replace the output if it exists");
}

/// Returns how many arguments are for the parser. The command of `pentad run` is kept from it, because it would take
/// some of that command's arguments for its own.
int add_run(CLI::App& app, int argc, char** argv) {
  int own = argc;
  if (argc > 2 && argv[1] == std::string_view("run")) {
    if (argv[2][0] != '-') own = 2;
    if (argv[2] == std::string_view("--")) own = 3;
  }
  app.add_subcommand("run", "Run a program with Pentad in place of libhdf5")
      ->footer("COMMAND [ARGUMENT...] follows the options, and is passed on untouched.")
      ->callback([=] { run_command({argv + own, argv + argc}); });
  return own;
}

int report(std::string_view message, int status) {
  std::fprintf(stderr, "pentad: %s\n", visible(message).c_str());
  return status;
}

int report_usage(std::string_view message) { return report(fmt::format("{} (try --help)", message), usage_status); }

int run(int argc, char** argv) {
  CLI::App app("Reads, checks and copies HDF5 files.", "pentad");
  app.set_version_flag("--version", "pentad " PENTAD_VERSION);
  app.require_subcommand(0, 1);
  add_ls(app);
  add_cat(app);
  add_check(app);
  add_copy(app);
  add_stack(app);
  const int own_arguments = add_run(app, argc, argv);
  try {
    app.parse(own_arguments, argv);
    return app.get_subcommands().empty() ? report_usage("a subcommand is required") : 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return report_usage(error.what());
  } catch (const UsageError& error) {
    return report_usage(error.what());
  } catch (const LaunchError& error) {
    return report(error.what(), error.status());
  } catch (const ClosedPipe&) {
    return 0;
  } catch (const std::bad_alloc&) {
    return report("out of memory", failure_status);
  } catch (const std::exception& error) {
    return report(error.what(), failure_status);
  }
}

}  // namespace
}  // namespace pentad::cli

int main(int argc, char** argv) { return pentad::cli::run(argc, argv); }
