#include "walk.hpp"

#include <deque>
#include <unordered_map>
#include <vector>

#include "failure.hpp"

namespace pentad::cli {
namespace {

/// Keeps its own stack, and no path but the current one, since groups can nest as deep as the file is large.
class Walk {
 public:
  Walk(const Object& start, std::string path, const std::function<void(const Entry&)>& visit, NameTest is_hidden)
      : start_(start),
        start_link_{.name = path, .address = start.address()},
        path_(std::move(path)),
        visit_(visit),
        is_hidden_(is_hidden) {}

  void run() {
    enter({.link = start_link_}, nullptr);
    while (!levels_.empty()) {
      Level& level = levels_.back();
      if (level.next == level.links.size()) {
        levels_.pop_back();
        continue;
      }
      const Link& link = level.links[level.next++];
      path_.resize(level.path_size);
      append_name(path_, link.name);
      enter({.link = link, .depth = levels_.size(), .is_last = level.next == level.links.size()}, level.place);
    }
  }

 private:
  /// Where an object was first met.
  struct Place {
    const Place* parent;
    const Link* link;
  };
  struct Level {
    const Place* place;
    const std::vector<Link>& links;
    std::size_t path_size;
    std::size_t next = 0;
  };

  static void append_name(std::string& path, std::string_view name) {
    if (!path.empty() && path != "/") path += '/';
    path += name;
  }

  static std::string path_of(const Place* place) {
    std::vector<const Link*> links;
    for (; place != nullptr; place = place->parent) links.push_back(place->link);
    std::string path;
    for (; !links.empty(); links.pop_back()) append_name(path, links.back()->name);
    return path;
  }

  void enter(Entry entry, const Place* parent) {
    entry.path = path_;
    if (entry.link.kind == Link::Kind::hard) {
      const auto [found, is_new] = places_.try_emplace(entry.link.address, parent, &entry.link);
      if (is_new) {
        attempt(entry.error, [&, place = &found->second] { open(entry, place); });
      } else {
        entry.same_as = path_of(&found->second);
      }
    }
    visit_(entry);
  }

  void open(Entry& entry, const Place* place) {
    // Going by address saves a search of the group, and copes with names that a path cannot spell.
    entry.object = entry.depth == 0 ? start_ : start_.follow({.address = entry.link.address});
    if (entry.object->kind() != ObjectKind::group) return;
    std::vector<Link>& links = links_.emplace_back(entry.object->as_group().links());
    if (is_hidden_ != nullptr) std::erase_if(links, [&](const Link& link) { return is_hidden_(link.name); });
    entry.link_count = links.size();
    levels_.push_back({place, links, path_.size()});
  }

  const Object& start_;
  Link start_link_;
  std::string path_;
  const std::function<void(const Entry&)>& visit_;
  NameTest is_hidden_;
  std::deque<std::vector<Link>> links_;
  std::unordered_map<std::uint64_t, Place> places_;
  std::vector<Level> levels_;
};

}  // namespace

void walk(const Object& start, std::string path, const std::function<void(const Entry&)>& visit, NameTest is_hidden) {
  Walk(start, std::move(path), visit, is_hidden).run();
}

}  // namespace pentad::cli
