#include "plugins.hpp"

#include <algorithm>

#include "filters/plugins.hpp"
#include "filters/registry.hpp"
#include "interpreter.hpp"

namespace pentad::python {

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

}  // namespace pentad::python
