#include "filters/plugins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "base/process.hpp"
#include "filters/plugin_library.hpp"

namespace pentad {
namespace {

constexpr int filter_plugin_type = 0;
constexpr int filter_class_version = 1;
constexpr unsigned reverse_flag = 0x100;
constexpr const char* default_path = "/usr/local/hdf5/lib/plugin";

/// `library` is null for a filter of the program itself.
CustomFilter::Function wrap(const std::shared_ptr<PluginLibrary>& library, const FilterClass& filter, unsigned flags) {
  return [library, run = filter.run, flags](Buffer& chunk, std::span<const std::uint32_t> parameters) {
    // A plugin frees or reallocates what it is given. If it is abandoned midway, nobody knows which, so that leaks.
    std::size_t capacity = chunk.size();
    void* data = std::malloc(std::max<std::size_t>(capacity, 1));
    if (data == nullptr) throw std::bad_alloc();
    copy_bytes(chunk, static_cast<std::byte*>(data));
    std::size_t size = 0;
    const auto call = [&] { size = run(flags, parameters.size(), parameters.data(), chunk.size(), &capacity, &data); };
    library ? library->call(call) : call();
    const std::unique_ptr<void, void (*)(void*)> result(data, std::free);
    if (size == 0) {
      flags == reverse_flag ? fail(Errc::corrupt, "the plugin could not decode the data")
                            : fail(Errc::invalid_argument, "the plugin could not encode the data");
    }
    chunk = Buffer::copy_of({static_cast<const std::byte*>(data), size});
  };
}

CustomFilter adapt(const std::shared_ptr<PluginLibrary>& library, const FilterClass& filter) {
  return {.id = static_cast<std::uint16_t>(filter.id),
          .name = filter.name != nullptr ? filter.name : "",
          .encode = filter.can_encode != 0 ? wrap(library, filter, 0) : nullptr,
          .decode = wrap(library, filter, reverse_flag)};
}

/// In order of name, so that the same plugin wins on every file system.
std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("lib") && name.find(".so") != std::string::npos && entry.is_regular_file(unreadable)) {
      paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

class Search {
 public:
  /// Never destroyed, like the libraries.
  static Search& instance() {
    static auto* search = new Search;
    return *search;
  }

  /// Loads the libraries of the folders that have not been searched yet.
  void complete() {
    if (is_off_) return;
    for (const std::string& folder : folders) {
      if (!searched_.insert(folder).second) continue;
      for (const auto& path : libraries_in(folder)) {
        try {
          load(path);
        } catch (const Error& error) {
          failures_ += fmt::format("; could not load {}", error.what());
        }
      }
    }
  }

  std::string description() const {
    return is_off_ ? "HDF5_PLUGIN_PRELOAD turns plugins off"
                   : fmt::format("searched {}{}", fmt::join(folders, ":"), failures_);
  }

  std::mutex mutex;
  std::vector<std::string> folders;
  std::map<std::uint16_t, Plugin> plugins;

 private:
  Search() {
    const char* variable = secure_getenv("HDF5_PLUGIN_PATH");
    std::istringstream list(variable != nullptr ? variable : default_path);
    for (std::string folder; std::getline(list, folder, ':');) folders.push_back(folder);
  }

  void load(const std::filesystem::path& path) {
    const auto library = std::make_shared<PluginLibrary>(path);
    auto* get_type = library->function<int()>("H5PLget_plugin_type");
    auto* get_info = library->function<const void*()>("H5PLget_plugin_info");
    if (get_type == nullptr || get_info == nullptr) return;
    const FilterClass* filter = nullptr;
    with_context([&] { return path.string(); },
                 [&] {
                   library->call([&] {
                     if (get_type() == filter_plugin_type) filter = static_cast<const FilterClass*>(get_info());
                   });
                 });
    if (filter == nullptr || filter->version != filter_class_version || filter->run == nullptr ||
        !std::in_range<std::uint16_t>(filter->id)) {
      return;
    }
    plugins.emplace(filter->id, Plugin{.filter = std::make_shared<const CustomFilter>(adapt(library, *filter)),
                                       .completes_parameters = filter->set_local != nullptr,
                                       .filter_class = filter});
  }

  bool is_off_ = environment("HDF5_PLUGIN_PRELOAD") == "::";
  std::set<std::string> searched_;
  std::string failures_;
};

}  // namespace

CustomFilter filter_from_class(const FilterClass& filter) { return adapt(nullptr, filter); }

const Plugin* find_plugin(std::uint16_t id) {
  Search& search = Search::instance();
  const std::scoped_lock lock(search.mutex);
  search.complete();
  const auto found = search.plugins.find(id);
  return found == search.plugins.end() ? nullptr : &found->second;
}

std::vector<std::string> plugin_folders() {
  const std::scoped_lock lock(Search::instance().mutex);
  return Search::instance().folders;
}

void set_plugin_folders(std::vector<std::string> folders) {
  const std::scoped_lock lock(Search::instance().mutex);
  Search::instance().folders = std::move(folders);
}

std::string describe_plugin_search() {
  Search& search = Search::instance();
  const std::scoped_lock lock(search.mutex);
  search.complete();
  return search.description();
}

}  // namespace pentad
