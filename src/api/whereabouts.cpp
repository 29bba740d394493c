#include "api/whereabouts.hpp"

#include <unordered_set>
#include <vector>

#include "api/handles.hpp"

namespace pentad {

void walk_links(const Object& group, Order order, bool is_reversed, LinkWalker visit) {
  struct Level {
    std::string prefix;
    std::shared_ptr<const std::vector<Link>> links;
    std::size_t step = 0;
  };
  std::vector<Level> levels;
  const auto enter = [&](Address address, std::string prefix) {
    Handles::call(group, prefix, [&] {
      const std::shared_ptr<StoredObject> object = Handles::access(group).file().open(address);
      if (object->kind() == ObjectKind::group)
        levels.push_back({prefix, static_cast<StoredGroup&>(*object).listing(order)});
    });
  };
  std::unordered_set<Address> seen{group.address()};
  for (enter(group.address(), ""); !levels.empty();) {
    Level& level = levels.back();
    const std::vector<Link>& links = *level.links;
    if (level.step == links.size()) {
      levels.pop_back();
      continue;
    }
    const Link& link = links[is_reversed ? links.size() - 1 - level.step : level.step];
    ++level.step;
    const std::string path = level.prefix + link.name;
    const bool is_first = link.kind == Link::Kind::hard && seen.insert(link.address).second;
    if (!visit(path, link, is_first)) return;
    if (is_first) enter(link.address, path + '/');
  }
}

std::string current_path(const Object& object) {
  const Location& location = Handles::location(object);
  const Object root =
      Handles::call(object, [&] { return Handles::make({location.access, location.access->file().root()}, "/"); });
  if (object == root) return "/";
  if (object.link_count() == 0) return {};
  if (!object.path().empty()) {
    std::optional<Location> there =
        Handles::call(root, object.path(), [&] { return try_resolve(Handles::location(root), object.path()); });
    if (there && Handles::make(std::move(*there), {}) == object) return object.path();
  }
  std::string found;
  walk_links(root, Order::name, false, [&](const std::string& path, const Link& link, bool /*is_first*/) {
    if (link.kind == Link::Kind::hard && link.address == object.address()) found = '/' + path;
    return found.empty();
  });
  return found;
}

std::optional<std::uint64_t> data_offset(const Dataset& dataset) {
  if (dataset.layout() != Layout::contiguous || !dataset.external_segments().empty() || dataset.stored_size() == 0) {
    return std::nullopt;
  }
  Shape shape;
  const Extent extent = Handles::call(dataset, [&] { return Handles::dataset(dataset).plain_extent(shape); });
  return Handles::object(dataset).file().transaction.superblock().base + extent.address;
}

std::shared_ptr<FileAccess> open_again(const FileAccess& linked, Mode mode, const FileOptions& options) {
  return FileAccess::open(linked.folder() / std::filesystem::path(linked.name()).filename(), mode, options);
}

}  // namespace pentad
