#include "filters/plugins.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <new>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "filters/plugin_library.hpp"

namespace pentad {
namespace {

/// libhdf5's `H5Z_class2_t`.
struct FilterClass {
  int version;
  int id;
  unsigned can_encode;
  unsigned can_decode;
  const char* name;
  void* can_apply;
  void* set_local;
  std::size_t (*run)(unsigned flags, std::size_t parameter_count, const unsigned* parameters, std::size_t size,
                     std::size_t* capacity, void** data);
};

constexpr int filter_plugin_type = 0;
constexpr int filter_class_version = 1;
constexpr unsigned reverse_flag = 0x100;
constexpr const char* default_path = "/usr/local/hdf5/lib/plugin";

CustomFilter::Function wrap(const std::shared_ptr<PluginLibrary>& library, const FilterClass* filter, unsigned flags) {
  return [library, filter, flags](Buffer& chunk, std::span<const std::uint32_t> parameters) {
    // A plugin frees or reallocates what it is given. If it is abandoned midway, nobody knows which, so that leaks.
    std::size_t capacity = chunk.size();
    void* data = std::malloc(std::max<std::size_t>(capacity, 1));
    if (data == nullptr) throw std::bad_alloc();
    copy_bytes(chunk, static_cast<std::byte*>(data));
    std::size_t size = 0;
    library->call(
        [&] { size = filter->run(flags, parameters.size(), parameters.data(), chunk.size(), &capacity, &data); });
    const std::unique_ptr<void, void (*)(void*)> result(data, std::free);
    if (size == 0) {
      flags == reverse_flag ? fail(Errc::corrupt, "the plugin could not decode the data")
                            : fail(Errc::invalid_argument, "the plugin could not encode the data");
    }
    chunk = Buffer::copy_of({static_cast<const std::byte*>(data), size});
  };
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
  static const Search& instance() {
    static const auto* search = new Search;
    return *search;
  }

  std::map<std::uint16_t, Plugin> plugins;
  std::string description;

 private:
  Search() {
    if (const char* preload = std::getenv("HDF5_PLUGIN_PRELOAD");
        preload != nullptr && std::string_view(preload) == "::") {
      description = "HDF5_PLUGIN_PRELOAD turns plugins off";
      return;
    }
    const char* variable = secure_getenv("HDF5_PLUGIN_PATH");
    std::istringstream folders(variable != nullptr ? variable : default_path);
    description = "searched " + folders.str();
    for (std::string folder; std::getline(folders, folder, ':');) {
      for (const auto& path : libraries_in(folder)) {
        try {
          load(path);
        } catch (const Error& error) {
          description += fmt::format("; could not load {}", error.what());
        }
      }
    }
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
    const auto id = static_cast<std::uint16_t>(filter->id);
    auto custom = std::make_shared<const CustomFilter>(
        CustomFilter{.id = id,
                     .name = filter->name != nullptr ? filter->name : "",
                     .encode = filter->can_encode != 0 ? wrap(library, filter, 0) : nullptr,
                     .decode = wrap(library, filter, reverse_flag)});
    plugins.emplace(id, Plugin{.filter = std::move(custom), .completes_parameters = filter->set_local != nullptr});
  }
};

}  // namespace

const Plugin* find_plugin(std::uint16_t id) {
  const auto& plugins = Search::instance().plugins;
  const auto found = plugins.find(id);
  return found == plugins.end() ? nullptr : &found->second;
}

std::string describe_plugin_search() { return Search::instance().description; }

}  // namespace pentad
