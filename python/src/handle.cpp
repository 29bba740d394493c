#include "handle.hpp"

#include "api/handles.hpp"
#include "api/whereabouts.hpp"
#include "bindings.hpp"
#include "dataset/external_store.hpp"
#include "dataset/virtual_store.hpp"
#include "errors.hpp"
#include "plugins.hpp"

namespace pentad::python {
namespace {

/// In the order of `ObjectKind`.
constinit Imported classes[] = {
    {"pentad._group", "Group"}, {"pentad._dataset", "Dataset"}, {"pentad._object", "Datatype"}};

/// The same object through an open of its own, so that its file and the one that led to it can be closed apart.
Object independent(const Object& object) {
  const FileAccess& linked = Handles::access(object);
  const auto access = open_again(linked, linked.is_writable() ? Mode::edit : Mode::read, linked.options());
  return Handles::make({access, access->file().open(object.address())}, {});
}

void apply_cache(const Dataset& dataset, nb::handle size) {
  if (size.is_none() || dataset.layout() != Layout::chunked) return;
  const CacheSettings cache{.size = nb::cast<std::size_t>(size)};
  unlocked([&] { dataset.set_cache(cache); });
}

/// From a `pentad._creation.Access`.
void set_access(const Handle& self, nb::handle access) {
  const auto opened = self.opened();
  apply_cache(opened->dataset(), access.attr("cache_size"));
  const std::string external_prefix = path_from(access.attr("efile_prefix"));
  const std::string virtual_prefix = path_from(access.attr("virtual_prefix"));
  const StoredDataset& stored = Handles::dataset(opened->dataset());
  unlocked([&] {
    if (stored.external_store() && !external_prefix.empty()) stored.external_store()->set_prefix(external_prefix);
    if (stored.virtual_store() && !virtual_prefix.empty()) stored.virtual_store()->set_prefix(virtual_prefix);
  });
}

bool is_open(const Handle& self) {
  try {
    const FileAccess::Call call(Handles::access(self.opened()->object()));
    return true;
  } catch (const Error&) {
    return false;
  }
}

nb::object name_of(const Handle& self) {
  if (!is_open(self)) return nb::none();
  const auto opened = self.opened();
  const std::string path = unlocked([&] { return opened->context()->path_of(opened->object()); });
  return path.empty() ? nb::none() : name_to_python(path);
}

void refresh(nb::handle self) {
  const auto opened = nb::cast<const Handle&>(self).opened();
  Object fresh = opened->object();
  unlocked([&] { fresh.refresh(); });
  initialize(self, std::make_shared<Opened>(std::move(fresh), opened->context()));
}

}  // namespace

std::string OpenContext::path_of(const Object& object) {
  if (!object.path().empty() || object.link_count() == 0) return current_path(object);
  const std::lock_guard lock(mutex_);
  if (!paths_.contains(object.address())) {
    const Object root = root_of(object);
    paths_ = {{root.address(), "/"}};
    walk_links(root, Order::name, false, [&](const std::string& path, const Link& link, bool is_first) {
      if (is_first) paths_.emplace(link.address, '/' + path);
      return true;
    });
  }
  // The links may have changed since.
  return current_path(Handles::make(Location(Handles::location(object)), paths_[object.address()]));
}

Opened::Opened(Object object, std::shared_ptr<OpenContext> context) : context_(std::move(context)) {
  Location location = Handles::location(object);
  switch (object.kind()) {
    case ObjectKind::group: object_ = Handles::make_group(std::move(location), object.path()); break;
    case ObjectKind::dataset: object_ = Handles::make_dataset(std::move(location), object.path()); break;
    case ObjectKind::datatype: object_ = std::move(object); break;
  }
}

// The last handle to an object takes the engine's locks, and the last to a file closes it.
Opened::~Opened() {
  const nb::error_scope exception_under_way;
  unlocked([&] { object_.reset(); });
}

const Object& Opened::object() const noexcept {
  return *std::visit([](const Object& object) { return &object; }, *object_);
}

const Group& Opened::group() const {
  if (!std::holds_alternative<Group>(*object_)) object().as_group();
  return std::get<Group>(*object_);
}

const Dataset& Opened::dataset() const {
  if (!std::holds_alternative<Dataset>(*object_)) object().as_dataset();
  return std::get<Dataset>(*object_);
}

std::optional<Shape> Opened::shape() const {
  const Dataset& data = dataset();
  const auto measure = [&]() -> std::optional<Shape> {
    Shape shape = data.shape();
    if (shape.rank() == 1 && shape[0] == 0 && data.is_null()) return std::nullopt;
    return shape;
  };
  const bool may_wait = Handles::access(data).file().is_writable() || data.layout() == Layout::virtual_sources;
  return may_wait ? with_file_errors([&] { return unlocked(measure); }) : measure();
}

const ElementForm& Opened::form() {
  if (!form_) {
    ElementForm form(object().kind() == ObjectKind::datatype ? object().as_datatype() : dataset().type());
    // Making it may have run Python code, and with that another thread.
    if (!form_) form_ = std::move(form);
  }
  return *form_;
}

std::shared_ptr<const std::vector<ChunkInfo>> Opened::chunks() {
  if (chunks_) return chunks_;
  auto listed = std::make_shared<const std::vector<ChunkInfo>>(unlocked([&] { return dataset().stored_chunks(); }));
  if (!Handles::access(object()).file().is_writable()) chunks_ = listed;
  return listed;
}

nb::object to_python(Object object, const Opened& origin) {
  std::shared_ptr<OpenContext> context = origin.context();
  const nb::object& settings = origin.context()->settings();
  if (&Handles::access(object) != &Handles::access(origin.object())) {
    unlocked([&] { object = independent(object); });
    close_at_exit(object);
    context = std::make_shared<OpenContext>(settings.is_valid() ? settings.attr("for_linked_file")() : settings);
  }
  const auto opened = std::make_shared<Opened>(std::move(object), std::move(context));
  const ObjectKind kind = opened->object().kind();
  if (settings.is_valid() && kind == ObjectKind::dataset) apply_cache(opened->dataset(), settings.attr("cache_size"));
  if (kind == ObjectKind::dataset) look_for_plugins(Handles::dataset(opened->dataset()).filters());
  nb::object instance = nb::inst_alloc(classes[static_cast<std::size_t>(kind)].get());
  initialize(instance, opened);
  return instance;
}

void initialize(nb::handle instance, std::shared_ptr<Opened> opened) {
  auto* handle = nb::inst_ptr<Handle>(instance);
  if (nb::inst_ready(instance)) {
    *handle = Handle(std::move(opened));
  } else {
    new (handle) Handle(std::move(opened));
    nb::inst_mark_ready(instance);
  }
}

Object root_of(const Object& object) {
  const std::shared_ptr<FileAccess>& access = Handles::location(object).access;
  return Handles::call(object, [&] { return Handles::make({access, access->file().root()}, "/"); });
}

std::optional<Object> named_type_from(nb::handle type) {
  if (!nb::isinstance<Handle>(type)) return std::nullopt;
  return nb::cast<const Handle&>(type).opened()->object();
}

void bind_handles(nb::module_& module) {
  HandleClass handle(module, "Handle");
  handle.def(nb::init<const Handle&>())
      .def("_is_open", is_open)
      .def("_kind", [](const Handle& self) { return static_cast<int>(self.opened()->object().kind()); })
      .def("_identity",
           [](const Handle& self) {
             const Object& object = self.opened()->object();
             return nb::make_tuple(reinterpret_cast<std::uintptr_t>(&Handles::access(object).file()), object.address());
           })
      .def("_name", name_of)
      .def("_dtype", [](const Handle& self) { return nb::borrow(self.opened()->form().dtype()); })
      .def("_reference", [](const Handle& self) { return self.opened()->object().reference(); })
      .def("_set_access", set_access)
      .def("_refresh", refresh);
  handle.attr("GROUP") = static_cast<int>(ObjectKind::group);
  handle.attr("DATASET") = static_cast<int>(ObjectKind::dataset);
  handle.attr("DATATYPE") = static_cast<int>(ObjectKind::datatype);
  bind_files(handle);
  bind_groups(handle);
  bind_new_datasets(handle);
  bind_datasets(handle);
  bind_reading(handle);
  bind_writing(handle);
  bind_attributes(handle);
}

}  // namespace pentad::python
