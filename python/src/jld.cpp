#include "pentad/jld.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/fail.hpp"
#include "bindings.hpp"
#include "errors.hpp"
#include "jld_values.hpp"

namespace pentad::python {
namespace {

void warn_of(std::vector<std::string> unloadable, const std::string& path) {
  std::ranges::sort(unloadable);
  unloadable.erase(std::ranges::unique(unloadable).begin(), unloadable.end());
  const std::string message = fmt::format("{}: cannot load {}", path, fmt::join(unloadable, "; "));
  if (PyErr_WarnFormat(PyExc_UserWarning, 2, "%s", message.c_str()) < 0) throw nb::python_error();
}

nb::object load(nb::handle path_object, nb::handle name_object) {
  const std::string path = path_from(path_object);
  const std::optional<std::string_view> name =
      name_object.is_none() ? std::nullopt : std::optional(name_from(name_object));
  bool is_open = false;
  jld::Value value;
  try {
    unlocked([&] {
      const File file(path);
      is_open = true;
      value = name ? jld::load(file.object(*name)) : jld::load_all(file);
    });
  } catch (const Error& error) {
    if (is_open) throw;
    raise_file_error(error);
  }
  std::vector<std::string> unloadable;
  nb::object result =
      with_context([&] { return std::string_view(path); }, [&] { return from_julia(value, unloadable); });
  if (!unloadable.empty()) warn_of(std::move(unloadable), path);
  return result;
}

void save(nb::handle path_object, const nb::list& pairs, bool compress, bool compatible) {
  const std::string path = path_from(path_object);
  ToJulia to_julia;
  jld::Variables variables;
  for (const nb::handle pair : pairs) {
    const nb::object name = pair[0];
    try {
      variables.emplace_back(name_from(name), to_julia(pair[1]));
    } catch (nb::python_error& error) {
      error.value().attr("add_note")(nb::str("in the variable {!r}").format(name));
      throw;
    }
  }
  using jld::Compression;
  const Compression compression = !compress    ? Compression::none
                                  : compatible ? Compression::deflate
                                               : Compression::blosc;
  with_file_errors([&] { unlocked([&] { jld::save(path, variables, compression); }); });
}

}  // namespace

void bind_jld(nb::module_& module) {
  module.def("load_jld", load, nb::arg("path"), nb::arg("name").none());
  module.def("save_jld", save);
}

}  // namespace pentad::python
