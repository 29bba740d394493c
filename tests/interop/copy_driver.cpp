// What test_copy.py and test_copy_corpus.py need of the C++ API and cannot get from the command.
//
//     copy_driver copy FILE PATH FILE PATH    copies an object into an existing file
//     copy_driver edit FILE                   edits a file in several places, and prints what it did

#include <algorithm>
#include <iostream>
#include <set>
#include <vector>

#include "pentad/pentad.hpp"

namespace {

using namespace pentad;

struct Contents {
  std::vector<Group> groups;
  std::vector<Dataset> datasets;
};

Contents list(const File& file) {
  Contents all{.groups = {file}};
  std::set<std::uint64_t> seen{file.address()};
  for (std::size_t next = 0; next < all.groups.size(); ++next) {
    const Group group = all.groups[next];
    for (const Link& link : group.links()) {
      if (link.kind != Link::Kind::hard || !seen.insert(link.address).second) continue;
      const Object member = group.object(link.name);
      if (member.kind() == ObjectKind::group) all.groups.push_back(member.as_group());
      if (member.kind() == ObjectKind::dataset) all.datasets.push_back(member.as_dataset());
    }
  }
  return all;
}

/// Calls `edit` with the first, middle and last of the items that `suits`, and prints `verb` and each path.
template <class Item>
void in_three_places(const char* verb, std::vector<Item> items, const auto& suits, const auto& edit) {
  std::erase_if(items, [&](const Item& item) { return !suits(item); });
  if (items.empty()) return;
  for (const std::size_t place : std::set<std::size_t>{0, items.size() / 2, items.size() - 1}) {
    edit(items[place]);
    std::cout << verb << ' ' << items[place].path() << '\0';
  }
}

/// Whether both libraries can change the elements, and get the same result.
bool is_editable(const Dataset& dataset) {
  const auto is_everywhere = [](const Filter& filter) { return filter.id <= fletcher32().id; };
  return dataset.layout() != Layout::virtual_sources && dataset.external_segments().empty() &&
         dataset.shape().elements() <= 100'000'000 && std::ranges::count(dataset.shape(), 0U) == 0 &&
         std::ranges::all_of(dataset.filters(), is_everywhere);
}

void edit(const File& file) {
  const auto [groups, datasets] = list(file);
  const auto any = [](const Object&) { return true; };
  const auto annotate = [](const Object& object) { object.set_attribute("added note", "edited"); };
  in_three_places("annotate", groups, any, annotate);
  in_three_places("annotate", datasets, any, annotate);
  in_three_places("add", groups, any, [](const Group& group) {
    group.write("added data", std::vector{1, 2, 3}, {.max_shape = {unlimited}, .chunks = {2}, .filters = {deflate()}});
    group.create_group("added group");
  });

  const auto holds_numbers = [](const Dataset& dataset) {
    const Datatype type = dataset.type();
    return is_editable(dataset) && type == type.native() && type.size() <= 8 &&
           type.type_class() <= TypeClass::floating;
  };
  in_three_places("overwrite", datasets, holds_numbers, [](const Dataset& dataset) {
    dataset.write(1, Selection(std::vector<Slice>(dataset.shape().rank(), 0)));
  });

  const auto is_resizable = [](const Dataset& dataset) { return is_editable(dataset) && !dataset.chunks().empty(); };
  in_three_places("resize", datasets, is_resizable, [](const Dataset& dataset) {
    Shape shape = dataset.shape();
    const std::uint64_t length = shape[0];
    shape[0] = length / 2 + 1;
    dataset.resize(shape);
    shape[0] = std::min(length + 1, dataset.max_shape()[0]);
    dataset.resize(shape);
  });

  // A reference to a deleted object means nothing, so files that have any lose only a group that was added.
  const auto has_references = [](const Readable& data) {
    return to_string(data.type()).find("reference") != std::string::npos;
  };
  const auto has_referring_attributes = [&](const Object& object) {
    return std::ranges::any_of(object.attributes(), has_references);
  };
  const bool refers = std::ranges::any_of(datasets, has_references) ||
                      std::ranges::any_of(datasets, has_referring_attributes) ||
                      std::ranges::any_of(groups, has_referring_attributes);
  const auto remove = [&](const Object& object) { file.remove(object.path()); };
  in_three_places("delete", datasets, [&](const Dataset&) { return !refers && datasets.size() > 3; }, remove);
  in_three_places("delete", std::vector{file.group("added group")}, any, remove);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool copies = arguments.at(0) == "copy";
  const File file(arguments.at(copies ? 3 : 1), Mode::edit);
  if (copies) {
    file.copy(File(arguments.at(1)).object(arguments.at(2)), arguments.at(4));
  } else {
    edit(file);
  }
  file.close();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
