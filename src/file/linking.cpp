#include "file/linking.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>
#include <vector>

namespace pentad {
namespace {

/// A name that is about to be added or removed, with the file that holds it ready for a change.
class Site {
 public:
  Site(const Location& start, std::string_view path)
      : split_(path),
        base_(deepest_group(start, split_.parent, missing_)),
        call_(*base_.access),
        gate_(base_.access->begin_change()) {
    if (path.find('\0') != std::string_view::npos) fail(Errc::invalid_argument, "a name cannot hold a NUL");
    if (name().empty()) fail(Errc::invalid_argument, "the path has no name in it");
  }

  /// Where a path's groups stop existing. What is left of the path goes in `missing`.
  static Location deepest_group(const Location& start, std::string_view path, std::string_view& missing) {
    std::optional<Location> reached = try_resolve(start, path);
    for (std::string_view existing = path; !reached; reached = try_resolve(start, existing)) {
      existing = SplitPath(existing).parent;
      missing = path.substr(existing.size());
    }
    if (reached->object->kind() != ObjectKind::group) {
      fail(Errc::type_mismatch, "{} is not a group", path.substr(0, path.size() - missing.size()));
    }
    return std::move(*reached);
  }

  std::string_view name() const { return split_.name; }
  const Location& base() const { return base_; }
  OpenFile& file() const { return base_.access->file(); }
  bool has_parent() const { return missing_.empty(); }

  void require_free() const {
    if (has_parent() && group_at(base_).contains(name())) fail(Errc::already_exists, "the name is already taken");
  }

  /// The caller holds the names mutex.
  void add(LinkView link, StoredObject* target) const {
    link.name = name();
    insert(has_parent() ? group_at(base_) : group_at(make_groups()), link, target);
  }

 private:
  static void insert(StoredGroup& group, const LinkView& link, StoredObject* target) {
    if (target != nullptr) target->add_link();
    try {
      group.insert(link);
    } catch (...) {
      if (target != nullptr) target->drop_link();
      throw;
    }
  }

  Location make_groups() const {
    Location parent = base_;
    std::string_view rest = missing_;
    for (std::string_view next = take_name(rest); !next.empty(); next = take_name(rest)) {
      // Another thread may have made it since the path was resolved.
      if (group_at(parent).contains(next)) {
        parent = resolve(parent, next);
        require_kind(*parent.object, ObjectKind::group);
        if (&parent.access->file() != &file()) fail(Errc::invalid_argument, "the path changed while it was used");
        continue;
      }
      FileState& state = file().state();
      const GroupOptions options{.track_order = group_at(parent).tracks_order()};
      auto group = file().create(StoredGroup::new_header(state, state.transaction.space().allocate_slot(), options));
      insert(group_at(parent), {.name = next, .address = group->address()}, group.get());
      parent.object = std::move(group);
    }
    return parent;
  }

  SplitPath split_;
  std::string_view missing_;
  Location base_;
  FileAccess::Call call_;
  std::shared_lock<SharedMutex> gate_;
};

Link require_link(StoredGroup& group, std::string_view name) {
  Link link;
  if (!group.find(name, [&](const LinkView& found) { link = to_link(found); })) {
    fail(Errc::not_found, "no object named {}", name);
  }
  return link;
}

/// Whether hard links lead from one object to another.
bool leads_to(OpenFile& file, Address from, Address to) {
  std::unordered_set<Address> seen{from};
  for (std::vector<Address> pending{from}; !pending.empty() && !seen.contains(to);) {
    const std::shared_ptr<StoredObject> object = file.open(pending.back());
    pending.pop_back();
    if (object->kind() != ObjectKind::group) continue;
    for (const Link& link : static_cast<StoredGroup&>(*object).links(Order::name)) {
      if (link.kind == Link::Kind::hard && seen.insert(link.address).second) pending.push_back(link.address);
    }
  }
  return seen.contains(to);
}

/// Whether hard links lead along some of `path` from the root to `group`, and not through `avoided`.
bool is_reached_without(OpenFile& file, std::string_view path, Address group, Address avoided) {
  std::shared_ptr<StoredObject> at = file.root();
  while (at->address() != group) {
    const std::string_view name = take_name(path);
    Address next = avoided;
    if (name.empty() || at->kind() != ObjectKind::group) return false;
    static_cast<StoredGroup&>(*at).find(name, [&](const LinkView& link) {
      if (link.kind == Link::Kind::hard) next = link.address;
    });
    if (next == avoided) return false;
    at = file.open(next);
  }
  return true;
}

}  // namespace

Location create_object(const Location& start, std::string_view path, FunctionRef<ObjectHeader(FileState&)> make,
                       FunctionRef<void(StoredObject&)> fill) {
  const Site site(start, path);
  site.require_free();
  Location made{site.base().access, site.file().create(make(site.file().state()))};
  try {
    fill(*made.object);
    const std::lock_guard lock(site.file().names_mutex());
    site.add({.address = made.object->address()}, made.object.get());
  } catch (...) {
    if (!site.file().state().transaction.has_failed()) site.file().abandon(std::move(made.object));
    throw;
  }
  return made;
}

std::shared_ptr<FileAccess> file_for_link(const Location& start, std::string_view path) {
  const Site site(start, path);
  site.require_free();
  return site.base().access;
}

Location create_unlinked_object(const Location& start, FunctionRef<ObjectHeader(FileState&)> make) {
  const std::shared_lock gate = start.access->begin_change();
  OpenFile& file = start.access->file();
  Location made{start.access, file.create(make(file.state()))};
  file.abandon(made.object);
  return made;
}

void link_object(const Location& start, std::string_view path, const std::shared_ptr<StoredObject>& target) {
  const Site site(start, path);
  if (&target->file() != &site.file().state()) fail(Errc::invalid_argument, "a hard link cannot lead to another file");
  const std::lock_guard lock(site.file().names_mutex());
  site.require_free();
  site.add({.address = target->address()}, target.get());
}

void link_path(const Location& start, std::string_view path, LinkView link) {
  const auto is_bad = [](std::string_view text) { return text.empty() || text.find('\0') != std::string_view::npos; };
  if (is_bad(link.path) || (link.kind == Link::Kind::external && is_bad(link.file))) {
    fail(Errc::invalid_argument, "a link's target is empty or holds a NUL");
  }
  const Site site(start, path);
  const std::lock_guard lock(site.file().names_mutex());
  site.add(link, nullptr);
}

void move_link(const Location& from_start, std::string_view from, const Location& to_start, std::string_view to,
               std::string_view to_from_root) {
  const SplitPath old(from);
  const Location source = resolve(from_start, old.parent);
  require_kind(*source.object, ObjectKind::group);
  const Site site(to_start, to);
  OpenFile& file = site.file();
  if (&source.access->file() != &file) fail(Errc::invalid_argument, "a link cannot move to another file");

  const std::lock_guard lock(file.names_mutex());
  const Link link = require_link(group_at(source), old.name);
  if (site.has_parent() && source.object == site.base().object) {
    if (link.name != site.name()) group_at(source).rename(link, site.name());
    return;
  }
  site.require_free();
  const std::shared_ptr<StoredObject> target = link.kind == Link::Kind::hard ? file.open(link.address) : nullptr;
  const Address parent = site.base().object->address();
  if (target && !is_reached_without(file, to_from_root, parent, target->address()) &&
      leads_to(file, target->address(), parent)) {
    fail(Errc::invalid_argument, "a group cannot move into itself");
  }
  source.object->begin_change();
  site.add(view_of(link), target.get());
  group_at(source).remove(link, true);
  if (target) {
    target->drop_link();
  } else {
    file.state().has_moved_paths = true;
  }
}

void remove_link(const Location& start, std::string_view path) {
  const Site site(start, path);
  if (!site.has_parent()) resolve(start, SplitPath(path).parent);
  const std::lock_guard lock(site.file().names_mutex());
  const Link link = require_link(group_at(site.base()), site.name());
  std::shared_ptr<StoredObject> target;
  try {
    if (link.kind == Link::Kind::hard) target = site.file().open(link.address);
  } catch (const Error& error) {
    // A link to an object that cannot be read can still be removed.
    if (error.code() != Errc::corrupt && error.code() != Errc::unsupported) throw;
  }
  group_at(site.base()).remove(link);
  if (target) site.file().drop_link(std::move(target));
}

}  // namespace pentad
