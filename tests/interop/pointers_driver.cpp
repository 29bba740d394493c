// Reads and writes, on behalf of test_pointers.py, what points elsewhere: references, dimension scales, external
// storage and virtual datasets.
#include <fmt/format.h>

#include <numeric>
#include <string>
#include <vector>

#include "pentad/pentad.hpp"
#include "pentad/scales.hpp"

using namespace pentad;

namespace {

const FileOptions like_libhdf5{.external_in_working_folder = true, .fill_missing_sources = true};

/// As JSON.
std::string values_of(const Dataset& dataset, const Selection& selection = {}) {
  const Array<double> values = dataset.read<double>(selection);
  return fmt::format("[{}]", fmt::join(values.begin(), values.end(), ","));
}

void print_values(const Dataset& dataset) { fmt::print("[{},{}]\n", to_string(dataset.shape()), values_of(dataset)); }

void print_references(const Dataset& dataset) {
  for (const Reference& reference : dataset.read<Reference>()) {
    const bool has_region = reference && reference.region;
    fmt::print("[{},\"{}\",\"{}\",{}]\n", reference.address, reference.file, reference.attribute,
               has_region ? values_of(dataset.follow(reference).as_dataset(), *reference.region) : "null");
  }
}

void print_scales(const Dataset& dataset) {
  for (std::size_t axis = 0; axis < dataset.shape().rank(); ++axis) {
    fmt::print("[\"{}\"", axis_label(dataset, axis));
    for (const Dataset& scale : scales_of(dataset, axis)) {
      fmt::print(",[\"{}\",{}]", scale_name(scale).value_or(""), users_of(scale).size());
    }
    fmt::print("]\n");
  }
}

/// Makes `again`, which has its elements where `dataset` has, or holds the same references in the type named.
void restate(const File& file, const Dataset& dataset, std::string_view type) {
  if (dataset.type().type_class() == TypeClass::reference) {
    file.write("again", dataset.read<Reference>(),
               {.type = type == "revised" ? Datatype::reference() : dataset.type()});
    return;
  }
  const Values fill = dataset.fill_value();
  file.create_dataset("again", dataset.type(), dataset.shape(),
                      {.max_shape = dataset.max_shape(),
                       .fill = Scalar{fill.type, {fill.bytes.begin(), fill.bytes.end()}},
                       .external = dataset.external_segments(),
                       .sources = dataset.virtual_sources()});
}

void write_ramp(const Dataset& dataset) {
  Array<int> ramp(dataset.shape());
  std::iota(ramp.begin(), ramp.end(), 1);
  dataset.write(ramp);
}

void write_revised(const File& file, const Dataset& dataset) {
  const std::vector<Reference> references{dataset.reference(),
                                          dataset.reference({1, {0, 5, 2}}),
                                          dataset.attribute("unit").reference(),
                                          File("b.h5").dataset("far").reference({2, 3}).in_file("b.h5"),
                                          {}};
  file.write("revised", references, {.type = Datatype::reference()});
}

void write_scales(const File& file, const Dataset& dataset) {
  make_scale(file.dataset("y"), "north");
  attach_scale(dataset, 0, file.dataset("y"));
  attach_scale(dataset, 1, file.dataset("x"));
  set_axis_label(dataset, 0, "rows");
  set_axis_label(dataset, 1, "columns");
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 4) return 2;
  const std::string_view command = arguments[1];
  const File file(arguments[2], command.starts_with("print") ? Mode::read : Mode::edit, like_libhdf5);
  const Dataset dataset = file.dataset(arguments[3]);
  if (command == "print-values") print_values(dataset);
  if (command == "print-references") print_references(dataset);
  if (command == "print-scales") print_scales(dataset);
  if (command == "restate") restate(file, dataset, count > 4 ? arguments[4] : "");
  if (command == "write-ramp") write_ramp(dataset);
  if (command == "write-revised") write_revised(file, dataset);
  if (command == "write-scales") write_scales(file, dataset);
  file.close();
} catch (const Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
