#include <optional>
#include <vector>

#include "api/handles.hpp"
#include "api/whereabouts.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "file/linking.hpp"
#include "handle.hpp"

namespace pentad::python {
namespace {

/// Runs `action` on the group, without Python's lock.
template <class Action>
auto with_group(const Handle& self, const Action& action) {
  const auto opened = self.opened();
  return unlocked([&] { return action(opened->group()); });
}

/// The same for an action that gives an object.
nb::object reach(const Handle& self, FunctionRef<Object(const Group&)> action) {
  const auto opened = self.opened();
  return to_python(unlocked([&] { return action(opened->group()); }), *opened);
}

nb::object member(const Handle& self, nb::handle key) {
  if (!PyUnicode_Check(key.ptr()) && nb::isinstance<Reference>(key)) {
    const auto& reference = nb::cast<const Reference&>(key);
    return reach(self, [&](const Group& group) { return group.follow(reference); });
  }
  const std::string_view path = name_from(key);
  if (path.empty()) raise(PyExc_KeyError, "a name cannot be empty");
  return reach(self, [&](const Group& group) { return group.object(path); });
}

/// As in h5py, a link counts even if it leads nowhere.
bool has_member(const Handle& self, nb::handle key) {
  const std::string_view path = name_from(key);
  try {
    return !path.empty() &&
           with_group(self, [&](const Group& group) { return group.link(path) || group.contains(path); });
  } catch (const Error& error) {
    if (error.code() != Errc::closed) throw;
    return false;
  }
}

nb::list names(const Handle& self) {
  nb::list result;
  for (const Link& link : with_group(self, [](const Group& group) { return group.links(); })) {
    result.append(name_to_python(link.name));
  }
  return result;
}

/// Its kind, and its target's path and file.
nb::object link_to_python(const Link& link) {
  return nb::make_tuple(static_cast<int>(link.kind), name_to_python(link.path), path_to_python(link.file));
}

nb::object link_at(const Handle& self, nb::handle key) {
  const std::string_view path = name_from(key);
  const std::optional<Link> link = with_group(self, [&](const Group& group) { return group.link(path); });
  return link ? link_to_python(*link) : nb::none();
}

/// Calls `visitor` with the path of each object, or of each link, until it returns something.
nb::object walk(const Handle& self, nb::handle visitor, bool every_link) {
  nb::object result = nb::none();
  with_group(self, [&](const Group& group) {
    walk_links(group, Order::name, false, [&](const std::string& path, const Link& /*link*/, bool is_first) {
      if (!is_first && !every_link) return true;
      const nb::gil_scoped_acquire python;
      result = visitor(name_to_python(path));
      return result.is_none();
    });
  });
  return result;
}

Object create_anonymous(const Group& group, const GroupOptions& options) {
  const auto make = [&](FileState& file) {
    return StoredGroup::new_header(file, file.transaction.space().allocate_slot(), options);
  };
  return Handles::make(Handles::call(group, [&] { return create_unlinked_object(Handles::location(group), make); }),
                       {});
}

nb::object create_group(const Handle& self, nb::handle name, bool track_order) {
  if (name.is_none()) return reach(self, [&](const Group& group) { return create_anonymous(group, {track_order}); });
  const std::string_view path = name_from(name);
  return reach(self, [&](const Group& group) -> Object { return group.create_group(path, {track_order}); });
}

void create_named_type(const Handle& self, nb::handle name, nb::handle dtype) {
  const std::string_view path = name_from(name);
  const Datatype type = stored_type_of(to_dtype(dtype));
  with_group(self, [&](const Group& group) { group.create_named_type(path, type); });
}

void link_hard(const Handle& self, nb::handle name, const Handle& target) {
  const std::string_view path = name_from(name);
  const auto linked = target.opened();
  with_group(self, [&](const Group& group) { group.link_hard(path, linked->object()); });
}

void link_soft(const Handle& self, nb::handle name, nb::handle target) {
  const std::string_view path = name_from(name);
  const std::string_view target_path = name_from(target);
  with_group(self, [&](const Group& group) { group.link_soft(path, target_path); });
}

void link_external(const Handle& self, nb::handle name, nb::handle file, nb::handle target) {
  const std::string_view path = name_from(name);
  const std::string target_file = path_from(file);
  const std::string_view target_path = name_from(target);
  with_group(self, [&](const Group& group) { group.link_external(path, target_file, target_path); });
}

void move(const Handle& self, nb::handle source, nb::handle destination) {
  const std::string_view from = name_from(source);
  const std::string_view to = name_from(destination);
  with_group(self, [&](const Group& group) { group.move(from, to); });
}

void remove(const Handle& self, nb::handle name) {
  const std::string_view path = name_from(name);
  with_group(self, [&](const Group& group) { group.remove(path); });
}

void copy(const Handle& self, const Handle& source, nb::handle name, bool shallow, bool attributes, bool expand_soft,
          bool expand_external, bool expand_references) {
  const std::string_view path = name_from(name);
  const auto copied = source.opened();
  const CopyOptions options{.shallow = shallow,
                            .attributes = attributes,
                            .expand_soft_links = expand_soft,
                            .expand_external_links = expand_external,
                            .outside_references = expand_references ? OutsideReferences::copy_targets
                                                                    : OutsideReferences::null_between_files};
  with_group(self, [&](const Group& group) { group.copy(copied->object(), path, options); });
}

}  // namespace

void bind_groups(HandleClass& handle) {
  handle.def("_member", member, nb::arg().none(), "The object at a path, or the one that a reference points to.")
      .def("_has_member", has_member, nb::arg().none())
      .def("_member_count",
           [](const Handle& self) { return with_group(self, [](const Group& group) { return group.size(); }); })
      .def("_member_names", names)
      .def("_link", link_at, nb::arg().none())
      .def("_walk", walk)
      .def("_create_group", create_group, nb::arg().none(), nb::arg())
      .def("_create_named_type", create_named_type)
      .def("_link_hard", link_hard)
      .def("_link_soft", link_soft)
      .def("_link_external", link_external)
      .def("_move", move)
      .def("_remove", remove)
      .def("_copy", copy);
}

}  // namespace pentad::python
