#include "filters.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "filters/plugins.hpp"
#include "filters/registry.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

std::mutex classes_mutex;
std::atomic<unsigned> plugin_kinds = H5PL_ALL_PLUGIN;

std::map<H5Z_filter_t, H5Z_class2_t>& registered_classes() {
  static auto& classes = *new std::map<H5Z_filter_t, H5Z_class2_t>;
  return classes;
}

bool is_built_in(H5Z_filter_t id) {
  return std::in_range<std::uint16_t>(id) && is_built_in_filter(static_cast<std::uint16_t>(id));
}

void register_class(const H5Z_class2_t& filter) {
  require(filter.id >= H5Z_FILTER_RESERVED && filter.id <= H5Z_FILTER_MAX, "a filter's ID must be from 256 to 65535");
  require(filter.filter != nullptr, "the filter has no function");
  register_filter(filter_from_class(std::bit_cast<FilterClass>(filter)));
  const std::lock_guard lock(classes_mutex);
  registered_classes()[filter.id] = filter;
}

/// A plugin is registered when it is first asked for, so that its `set_local` is known to run.
std::optional<H5Z_class2_t> find_class(H5Z_filter_t id) {
  {
    const std::lock_guard lock(classes_mutex);
    if (const auto found = registered_classes().find(id); found != registered_classes().end()) return found->second;
  }
  if (id < H5Z_FILTER_RESERVED || id > H5Z_FILTER_MAX || (plugin_kinds & H5PL_FILTER_PLUGIN) == 0) return std::nullopt;
  const Plugin* plugin = find_plugin(static_cast<std::uint16_t>(id));
  if (plugin == nullptr) return std::nullopt;
  const auto filter = std::bit_cast<H5Z_class2_t>(*plugin->filter_class);
  register_class(filter);
  return filter;
}

template <class Edit>
herr_t edit_plugin_folders(const Edit& edit, const std::source_location& where = std::source_location::current()) {
  return api(
      [&] {
        std::vector<std::string> folders = plugin_folders();
        edit(folders);
        set_plugin_folders(std::move(folders));
      },
      where);
}

std::vector<std::string>::iterator folder_at(std::vector<std::string>& folders, unsigned index) {
  if (index >= folders.size()) fail(Errc::out_of_range, "there is no plugin folder {} among {}", index, folders.size());
  return folders.begin() + index;
}

}  // namespace

std::optional<unsigned> filter_abilities(H5Z_filter_t id) {
  if (is_built_in(id)) return H5Z_FILTER_CONFIG_ENCODE_ENABLED | H5Z_FILTER_CONFIG_DECODE_ENABLED;
  const std::optional<H5Z_class2_t> filter = find_class(id);
  if (!filter) return std::nullopt;
  return (filter->encoder_present != 0 ? H5Z_FILTER_CONFIG_ENCODE_ENABLED : 0U) |
         (filter->decoder_present != 0 ? H5Z_FILTER_CONFIG_DECODE_ENABLED : 0U);
}

std::string filter_name(H5Z_filter_t id) {
  if (is_built_in(id)) return filter_label({.id = static_cast<std::uint16_t>(id)});
  const std::optional<H5Z_class2_t> filter = find_class(id);
  return filter && filter->name != nullptr ? filter->name : "";
}

std::vector<Filter> filters_for(const DatasetCreationList& creation, const Datatype& type) {
  if (std::ranges::all_of(creation.filters, is_built_in, &Filter::id)) return creation.filters;
  const LentId list(add_list(creation));
  const LentId lent_type(add_type(type));
  const LentId chunk(add_space(Space(creation.chunk, creation.chunk)));
  for (const Filter& filter : creation.filters) {
    const std::optional<H5Z_class2_t> found = is_built_in(filter.id) ? std::nullopt : find_class(filter.id);
    if (!found) continue;
    const htri_t applies = found->can_apply != nullptr ? found->can_apply(list, lent_type, chunk) : 1;
    if (applies < 0 || (applies == 0 && !filter.optional))
      fail(Errc::invalid_argument, "{} does not suit the dataset", filter_label(filter));
    if (found->set_local != nullptr && found->set_local(list, lent_type, chunk) < 0) {
      fail(Errc::invalid_argument, "{} could not be set up for the dataset", filter_label(filter));
    }
  }
  std::vector<Filter> filters = list_of<DatasetCreationList>(list)->filters;
  for (Filter& filter : filters) {
    if (filter.name.empty() && !filter_abilities(filter.id)) filter.name = "unknown";
  }
  return filters;
}

extern "C" {

herr_t H5Zregister(const void* filter_class) {
  return api([&] {
    // The older struct starts with the ID, which cannot be 1.
    if (given(static_cast<const int*>(filter_class)) == H5Z_CLASS_T_VERS)
      return register_class(*static_cast<const H5Z_class2_t*>(filter_class));
    const auto& old = *static_cast<const H5Z_class1_t*>(filter_class);
    register_class({H5Z_CLASS_T_VERS, old.id, 1, 1, old.name, old.can_apply, old.set_local, old.filter});
  });
}

herr_t H5Zunregister(H5Z_filter_t id) {
  return api({&H5E_PLINE_g, &H5E_CANTINIT_g, "unable to unregister filter"}, [&] {
    const std::lock_guard lock(classes_mutex);
    // A built-in filter that libhdf5 gets from a plugin may be unregistered to no effect, as it may be registered.
    const bool is_known = registered_classes().erase(id) > 0 || (id >= H5Z_FILTER_RESERVED && is_built_in(id));
    if (!is_known) fail(Errc::not_found, "filter {} is not registered", id);
    unregister_filter(static_cast<std::uint16_t>(id));
  });
}

htri_t H5Zfilter_avail(H5Z_filter_t id) {
  return api([&] {
    require(id >= 0 && id <= H5Z_FILTER_MAX, "invalid filter identifier");
    return filter_abilities(id).has_value();
  });
}

herr_t H5Zget_filter_info(H5Z_filter_t id, unsigned* abilities) {
  return api({&H5E_PLINE_g, &H5E_CANTGET_g, "unable to get filter information"}, [&] {
    const std::optional<unsigned> found = filter_abilities(id);
    if (!found) fail(Errc::missing_filter, "filter {} is not registered", id);
    set_if_wanted(abilities, *found);
  });
}

herr_t H5PLset_loading_state(unsigned kinds) {
  return api([&] { plugin_kinds = kinds; });
}

herr_t H5PLget_loading_state(unsigned* kinds) {
  return api([&] { given(kinds) = plugin_kinds; });
}

herr_t H5PLappend(const char* folder) {
  return edit_plugin_folders([&](auto& all) { all.emplace_back(name_from(folder)); });
}

herr_t H5PLprepend(const char* folder) {
  return edit_plugin_folders([&](auto& all) { all.emplace(all.begin(), name_from(folder)); });
}

herr_t H5PLinsert(const char* folder, unsigned index) {
  return edit_plugin_folders([&](auto& all) { all.emplace(folder_at(all, index), name_from(folder)); });
}

herr_t H5PLreplace(const char* folder, unsigned index) {
  return edit_plugin_folders([&](auto& all) { *folder_at(all, index) = name_from(folder); });
}

herr_t H5PLremove(unsigned index) {
  return edit_plugin_folders([&](auto& all) { all.erase(folder_at(all, index)); });
}

ssize_t H5PLget(unsigned index, char* folder, size_t room) {
  return api([&] {
    std::vector<std::string> folders = plugin_folders();
    return copy_text(*folder_at(folders, index), folder, room);
  });
}

herr_t H5PLsize(unsigned* count) {
  return api([&] { given(count) = static_cast<unsigned>(plugin_folders().size()); });
}

}  // extern "C"
}  // namespace pentad::hdf5
