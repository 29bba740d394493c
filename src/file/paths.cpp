#include "file/paths.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace pentad {
namespace {

/// As in libhdf5. It is also what ends a cycle.
constexpr int most_links_followed = 16;

const char* name_of(ObjectKind kind) {
  return std::array{"a group", "a dataset", "a named datatype"}[static_cast<std::size_t>(kind)];
}

class Resolver {
 public:
  /// Says why a walk found nothing.
  std::string absence;

  std::optional<Location> walk(const Location& start, std::string_view path) {
    Location reached(start.access, nullptr);
    OpenFile& file = start.access->file();
    const std::shared_ptr<StoredObject>* here = path.starts_with('/') ? &file.root() : &start.object;
    if (file.state().transaction.is_followed()) here = &(reached.object = file.open((*here)->address()));
    std::string_view previous;
    for (std::string_view name = take_name(path); !name.empty(); previous = std::exchange(name, take_name(path))) {
      if ((*here)->kind() != ObjectKind::group) {
        absence = fmt::format("{} is {}, and has no members", previous, name_of((*here)->kind()));
        return std::nullopt;
      }
      if (!step(reached, *here, name)) return std::nullopt;
      here = &reached.object;
    }
    if (!reached.object) reached.object = *here;
    return reached;
  }

 private:
  /// Moves `reached` to the member of `group` that has the name.
  bool step(Location& reached, const std::shared_ptr<StoredObject>& group, std::string_view name) {
    std::shared_ptr<StoredObject> member;
    std::optional<Link> indirect;
    // The member is opened while the group is locked, so that it cannot be deleted in between.
    const bool found = static_cast<StoredGroup&>(*group).find(name, [&](const LinkView& link) {
      if (link.kind == Link::Kind::hard) {
        member = reached.access->file().open(link.address);
      } else {
        indirect = to_link(link);
      }
    });
    if (!found) absence = fmt::format("no object named {}", name);
    if (!indirect) return (reached.object = std::move(member)) != nullptr;

    std::optional<Location> target = follow({reached.access, group}, *indirect);
    if (!target) {
      absence = fmt::format("{} is a link to {}{}{}: {}", name, indirect->file, indirect->file.empty() ? "" : ":",
                            indirect->path, absence);
      return false;
    }
    reached = std::move(*target);
    return true;
  }

  std::optional<Location> follow(const Location& group, const Link& link) {
    if (link.kind == Link::Kind::user_defined)
      fail(Errc::unsupported, "{} is a link of a user-defined kind", link.name);
    if (++links_followed_ > most_links_followed) {
      absence = "the links form a cycle, or too long a chain";
      return std::nullopt;
    }
    if (link.kind == Link::Kind::soft) return walk(group, link.path);

    std::shared_ptr<FileAccess> other;
    try {
      other = group.access->open_other(link.file, "HDF5_EXT_PREFIX", true);
    } catch (const Error& error) {
      if (error.code() != Errc::not_found) throw;
      absence = error.what();
      return std::nullopt;
    }
    const FileAccess::Call call(*other);
    return with_context([&] { return other->name(); }, [&] { return walk({other, other->file().root()}, link.path); });
  }

  int links_followed_ = 0;
};

}  // namespace

std::string_view take_name(std::string_view& path) {
  while (!path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (!name.empty() && name != ".") return name;
  }
  return {};
}

SplitPath::SplitPath(std::string_view path) {
  std::string_view rest = path;
  for (std::string_view next = take_name(rest); !next.empty(); next = take_name(rest)) name = next;
  parent = name.empty() ? path : path.substr(0, static_cast<std::size_t>(name.data() - path.data()));
}

Location resolve(const Location& start, std::string_view path) {
  Resolver resolver;
  std::optional<Location> found = resolver.walk(start, path);
  if (!found) throw Error(Errc::not_found, std::move(resolver.absence));
  return std::move(*found);
}

std::optional<Location> try_resolve(const Location& start, std::string_view path) {
  return Resolver().walk(start, path);
}

void require_kind(const StoredObject& object, ObjectKind kind) {
  if (object.kind() != kind) fail(Errc::type_mismatch, "it is {}, not {}", name_of(object.kind()), name_of(kind));
}

}  // namespace pentad
