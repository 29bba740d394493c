#include "many/file_array.hpp"

#include <algorithm>

#include "api/handles.hpp"
#include "convert/conversion.hpp"
#include "file/copy_elements.hpp"
#include "jld/describer.hpp"
#include "jld/type_names.hpp"
#include "many/reverse_axes.hpp"
#include "model/storage_type.hpp"
#include "pentad/file.hpp"
#include "pentad/jld.hpp"
#include "pentad/netcdf.hpp"

namespace pentad {
namespace {

/// Whether netCDF may see a dataset as something else: records are as many as the longest variable has, and a bare
/// dimension has a dataset of this form that is no variable. Otherwise the dataset alone tells all, at far less cost.
bool may_differ_in_netcdf(const Dataset& dataset) {
  const Shape limits = dataset.max_shape();
  if (limits.rank() == 1 && dataset.type() == Datatype::floating(4, ByteOrder::big)) return true;
  return std::ranges::count(limits, unlimited) > 0;
}

}  // namespace

FileArray::FileArray(const ManyJob& job, std::size_t index) : job_(job) {
  const Stored stored = open(job.place_of(index));
  selection_ = job.options.select ? job.options.select(stored.shape) : job.options.selection;
  shape_ = selection_.shape_in(stored.shape);
  if (is_column_major_) selection_ = reversed(selection_, stored.shape.rank());

  type_ = stored.type;
  // Elements that are arrays add their axes, unless they are wanted as they are.
  if (!job.options.type || job.options.type->type_class() != TypeClass::array) {
    for (; const auto* array = type_.as<ArrayType>(); type_ = Datatype(array->element)) shape_.append(array->shape);
  }
  if (job.options.type) type_ = *job.options.type;
  if (has_references(type_)) fail(Errc::unsupported, "it holds references, which mean nothing outside their file");
}

FileArray::Stored FileArray::open(const std::filesystem::path& path) {
  // Failing to open a file as HDF5 costs more than looking at its start, and that more than not looking.
  std::atomic<bool>& expects_classic = job_.expects_classic;
  if (expects_classic.load(std::memory_order_relaxed)) {
    if (netcdf::is_classic_file(path)) return open_netcdf(path);
    expects_classic = false;
  }
  try {
    return open_hdf5(path);
  } catch (const Error& error) {
    if (error.code() != Errc::not_hdf5 || !netcdf::is_classic_file(path)) throw;
  }
  expects_classic = true;
  return open_netcdf(path);
}

FileArray::Stored FileArray::open_hdf5(const std::filesystem::path& path) {
  const File file(path, Mode::read, job_.options.file);
  const Dataset& dataset = dataset_.emplace(file.dataset(job_.name));
  runs_on_any_thread_ = Handles::dataset(dataset).runs_on_any_thread();
  if (jld::is_julia_file(dataset)) return describe_julia(dataset);
  if (may_differ_in_netcdf(dataset) && netcdf::is_netcdf4(file)) {
    const Stored stored = open_netcdf(path);
    dataset_ = variable_->dataset();
    if (dataset_) runs_on_any_thread_ = Handles::dataset(*dataset_).runs_on_any_thread();
    return stored;
  }
  return {dataset.type().native(), dataset.shape()};
}

FileArray::Stored FileArray::open_netcdf(const std::filesystem::path& path) {
  SplitPath place(job_.name);
  netcdf::Group group = netcdf::File(path);
  for (std::string_view name = take_name(place.parent); !name.empty(); name = take_name(place.parent)) {
    group = group.group(name);
  }
  const netcdf::Variable& variable = variable_.emplace(group.variable(place.name));
  return {variable.type().native(), variable.shape()};
}

FileArray::Stored FileArray::describe_julia(const Dataset& dataset) {
  const jld::Description found = jld::Describer().describe(dataset);
  const jld::Form& form = *found.form;
  const Datatype native = dataset.type().native();
  const bool is_text = form.kind == jld::Kind::string || form.kind == jld::Kind::symbol;
  if (form.size != native.size() || !(form.numbers || is_text)) {
    fail(Errc::type_mismatch, "it is a {}, which is not made of plain numbers or strings",
         jld::display_name(found.stored_name()));
  }
  is_column_major_ = true;
  Stored stored{form.numbers ? *form.numbers : Datatype::variable_string().native(), found.shape.value_or(Shape())};
  // A lone string is stored at a fixed length, and needs a real conversion.
  if (stored.type != native && native.type_class() != TypeClass::string) meaning_ = {native, stored.type};
  return stored;
}

bool FileArray::stays_column_major() const noexcept {
  return is_column_major_ && job_.options.keep_column_major && job_.options.join != Join::concatenate;
}

void FileArray::read_elements(const Datatype& type, std::byte* to, Arena& arena) const {
  const Target target{.type = type, .data = to, .shape = {shape_.elements()}, .arena = &arena};
  variable_ ? variable_->read_into(target, selection_) : dataset_->read_into(target, selection_);
}

void FileArray::read_as_stored(std::byte* to, Arena& arena) const {
  if (!meaning_) return read_elements(type_, to, arena);
  if (meaning_->meant == type_) return read_elements(meaning_->native, to, arena);
  const Conversion conversion(meaning_->meant, type_);
  Arena scratch;
  std::byte* const meant = construct_native(meaning_->native, shape_.elements(), scratch).data();
  read_elements(meaning_->native, meant, scratch);
  conversion.run({meant, conversion.from_size()}, {to, conversion.to_size()}, shape_.elements(), {.arena = &arena});
}

void FileArray::read(std::byte* to, bool column_major, Arena& arena) const {
  const std::uint64_t count = shape_.elements();
  if (count == 0) return;
  if (column_major == is_column_major_ || !has_order(shape_)) return read_as_stored(to, arena);
  Arena scratch;
  std::byte* const stored = construct_native(type_, count, scratch).data();
  read_as_stored(stored, arena);
  transpose(stored, is_column_major_ ? jld::reversed(shape_) : shape_, type_.size(), to);
}

}  // namespace pentad
