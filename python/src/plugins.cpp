#include "plugins.hpp"

#include <algorithm>
#include <array>

#include "filters/plugins.hpp"
#include "filters/registry.hpp"
#include "interpreter.hpp"

namespace pentad::python {
namespace {

constexpr std::uint16_t blosc2_id = 32026;

/// They are a revision, a block size, the sizes of a number and a chunk, the level, the shuffle and the codec. A rank
/// and a shape may follow, which have chunks compressed in blocks of as many axes.
void complete_blosc2(std::vector<std::uint32_t>& parameters, const Datatype& type, const Shape& chunk) {
  constexpr std::array<std::uint32_t, 7> defaults{0, 0, 0, 0, 5, 1, 0};
  constexpr std::size_t highest_rank = 8;
  parameters.resize(std::min(parameters.size(), defaults.size()));
  parameters.insert(parameters.end(), defaults.begin() + parameters.size(), defaults.end());
  const auto* array = type.as<ArrayType>();
  parameters[0] = 1;
  parameters[2] = static_cast<std::uint32_t>((array != nullptr ? array->element : type).size());
  parameters[3] = static_cast<std::uint32_t>(chunk.elements() * type.size());
  // With a shape, the plugin writes elements of over 255 bytes in a form that it cannot read back.
  if (chunk.rank() < 2 || chunk.rank() > highest_rank || parameters[2] > UINT8_MAX) return;
  parameters.push_back(static_cast<std::uint32_t>(chunk.rank()));
  for (const std::uint64_t extent : chunk) parameters.push_back(static_cast<std::uint32_t>(extent));
}

}  // namespace

void look_for_plugins(std::span<const Filter> filters) {
  if (std::ranges::all_of(filters, is_built_in_filter, &Filter::id)) return;
  const nb::object package = nb::steal(PyImport_GetModule(nb::str("hdf5plugin").ptr()));
  if (!package.is_valid() || !nb::hasattr(package, "PLUGIN_PATH")) return;
  std::string folder = path_from(package.attr("PLUGIN_PATH"));
  std::vector<std::string> folders = plugin_folders();
  if (std::ranges::count(folders, folder) > 0) return;
  folders.push_back(std::move(folder));
  set_plugin_folders(std::move(folders));
}

void set_up_plugins(std::span<Filter> filters, const Datatype& type, const Shape& chunk) {
  look_for_plugins(filters);
  for (Filter& filter : filters) {
    const Plugin* plugin = filter.id == blosc2_id ? find_plugin(filter.id) : nullptr;
    if (plugin == nullptr) continue;
    complete_blosc2(filter.parameters, type, chunk);
    // The engine takes the parameters of a registered filter as they are.
    register_filter(*plugin->filter);
  }
}

}  // namespace pentad::python
