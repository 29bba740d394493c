#include "api/handles.hpp"
#include "arrays.hpp"
#include "dataset/chunk_grid.hpp"
#include "dataset/new_dataset.hpp"
#include "dtypes.hpp"
#include "errors.hpp"
#include "file/linking.hpp"
#include "numpy.hpp"
#include "plugins.hpp"
#include "selections.hpp"

namespace pentad::python {
namespace {

Filter filter_from(nb::handle stage) {
  Filter filter{.id = nb::cast<std::uint16_t>(stage.attr("id")),
                .optional = nb::cast<bool>(stage.attr("optional")),
                .name = std::string(name_from(stage.attr("name")))};
  for (const nb::handle number : stage.attr("parameters")) filter.parameters.push_back(nb::cast<std::uint32_t>(number));
  return filter;
}

/// From a `pentad._creation.Storage`, except for the fill value.
DatasetOptions options_from(nb::handle storage, const Shape& shape, std::size_t element_size) {
  DatasetOptions options{.max_shape = shape_from(storage.attr("maxshape")),
                         .track_order = nb::cast<bool>(storage.attr("track_order"))};
  if (const nb::object chunks = storage.attr("chunks"); chunks.is(Py_True)) {
    const Shape& limits = options.max_shape.empty() ? shape : options.max_shape;
    options.chunks = choose_chunks(shape, limits, element_size);
  } else {
    options.chunks = shape_from(chunks);
  }
  for (const nb::handle stage : storage.attr("filters")) options.filters.push_back(filter_from(stage));
  for (const nb::handle segment : storage.attr("external")) {
    options.external.push_back(
        {path_from(segment[0]), nb::cast<std::uint64_t>(segment[1]), nb::cast<std::uint64_t>(segment[2])});
  }
  if (const nb::object mappings = storage.attr("mappings"); !mappings.is_none()) {
    options.is_virtual = true;
    for (const nb::handle mapping : mappings) {
      options.sources.push_back({path_from(mapping.attr("file_name")),
                                 std::string(name_from(mapping.attr("dset_name"))),
                                 nb::cast<const Space&>(mapping.attr("src_space")).selection,
                                 nb::cast<const Space&>(mapping.attr("vspace")).selection});
    }
  }
  return options;
}

/// One element, which points into `values` if it is not plain.
Scalar scalar_from(const ArraySource& values, const Datatype& type) {
  const Source source = values.source();
  const Datatype element = source.shape.empty() ? source.type : Datatype::array(source.type, source.shape);
  if (source.shape.empty() == (type.type_class() == TypeClass::array)) {
    raise(PyExc_ValueError, "a fill value of the shape {} is not one {}", to_string(source.shape), to_string(type));
  }
  const auto* bytes = static_cast<const std::byte*>(source.data);
  return {element, {bytes, bytes + element.size()}};
}

Dataset create_anonymous(const Group& group, const Shape& shape, const DatasetOptions& options) {
  const auto make = [&](FileState& file) {
    const ElementType element = options.named_type ? Handles::element_for(file, *options.named_type)
                                                   : Handles::element_for(file, *options.type);
    return new_dataset_header(file, element, shape, options);
  };
  return Handles::make_dataset(
      Handles::call(group, [&] { return create_unlinked_object(Handles::location(group), make); }), {});
}

/// `type` is a dtype or a named datatype. `data`, if any, has the dataset's shape, and a shape of `None` makes it null.
nb::object create_dataset(const Handle& self, nb::handle name, nb::handle type, nb::handle extents, nb::handle data,
                          nb::handle storage) {
  const auto opened = self.opened();
  const Group& group = opened->group();
  const Shape shape = extents.is_none() ? Shape() : shape_from(extents);
  std::optional<Object> named = named_type_from(type);
  const Datatype stored = named ? named->as_datatype() : stored_type_of(to_dtype(type));

  DatasetOptions options = storage.is_none() ? DatasetOptions{.track_order = config().track_order}
                                             : options_from(storage, shape, stored.size());
  set_up_plugins(options.filters, stored, options.chunks);
  options.type = stored;
  options.named_type = std::move(named);
  options.null = extents.is_none();
  std::optional<ArraySource> fill;
  if (const nb::object value = storage.is_none() ? nb::none() : nb::getattr(storage, "fill"); !value.is_none()) {
    options.fill = scalar_from(fill.emplace(value, &stored), stored);
  }
  std::optional<ArraySource> values;
  if (!data.is_none()) values.emplace(data, &stored);

  const std::optional<std::string_view> path = name.is_none() ? std::nullopt : std::optional(name_from(name));
  const auto create = [&] {
    if (path && values) return group.write(*path, values->source(), options);
    if (path) return group.create_dataset(*path, stored, shape, options);
    Dataset dataset = create_anonymous(group, shape, options);
    if (values) dataset.write(values->source());
    return dataset;
  };
  try {
    const Object& made = unlocked(create);
    return to_python(made, *opened);
  } catch (const Error& error) {
    if (error.code() == Errc::missing_filter) raise(PyExc_ValueError, "{}", error.what());
    throw;
  }
}

}  // namespace

void bind_new_datasets(HandleClass& handle) {
  handle.def("_create_dataset", create_dataset, nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg().none());
}

}  // namespace pentad::python
