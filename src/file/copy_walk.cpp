#include "file/copy_walk.hpp"

#include <utility>
#include <vector>

namespace pentad {
namespace {

struct OpenGroup {
  Location location;
  std::size_t path_size = 0;
  std::vector<Link> links;
  std::size_t next = 0;
};

std::optional<Location> target_of(const Location& group, const Link& link, const CopyOptions& options) {
  if (link.kind == Link::Kind::hard) return Location(group.access, group.access->file().open(link.address));
  const bool expands = link.kind == Link::Kind::soft
                           ? options.expand_soft_links
                           : link.kind == Link::Kind::external && options.expand_external_links;
  return expands ? try_resolve(group, link.name) : std::nullopt;
}

}  // namespace

std::string name_in_errors(const Location& object, std::string_view path) {
  if (!path.empty()) return fmt::format("copying {}: {}", object.access->name(), path);
  return fmt::format("copying {}: object at {:#x}", object.access->name(), object.object->address());
}

void walk_for_copy(const Location& start, std::string path, const CopyOptions& options, const FileState* barred,
                   FunctionRef<bool(const CopyStep&)> visit) {
  std::vector<OpenGroup> groups;
  const auto take = [&](const CopyStep& step) {
    if (!visit(step) || !step.target || step.target->object->kind() != ObjectKind::group) return;
    if (options.shallow && step.depth > 0) return;
    groups.push_back({*step.target, path.size(), group_at(*step.target).links(Order::natural)});
  };
  with_context([&] { return name_in_errors(start, path); }, [&] { take({.target = start, .path = path}); });

  while (!groups.empty()) {
    OpenGroup& open = groups.back();
    if (open.next == open.links.size()) {
      groups.pop_back();
      continue;
    }
    const Location group = open.location;
    const Link link = std::move(open.links[open.next++]);
    path.resize(open.path_size);
    if (!path.empty()) path.append(path == "/" ? "" : "/").append(link.name);
    with_context([&] { return name_in_errors(group, path) + (path.empty() ? ": " + link.name : ""); },
                 [&] {
                   CopyStep step{groups.size(), &group_at(group), &link, target_of(group, link, options), path};
                   if (step.target && &step.target->object->file() == barred) step.target.reset();
                   take(step);
                 });
  }
}

}  // namespace pentad
