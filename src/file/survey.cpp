#include "file/survey.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <ranges>

namespace pentad {
namespace {

using Kind = Finding::Kind;

/// A longer path loses its start, so that findings take no more than linear space.
constexpr std::size_t longest_path = 4 * kib;
/// A sound file's blocks add up to its size. Far beyond that, going on would only visit the same space again and again.
constexpr std::uint64_t most_claims_per_byte = 8;

/// Another's storage, for reading only, at the survey's expense.
class MeteredView final : public Storage {
 public:
  MeteredView(const Storage& storage, Survey& survey) : storage_(storage), size_(storage.size()), survey_(survey) {}

  std::uint64_t size() const override { return size_; }
  bool runs_on_any_thread() const noexcept override { return storage_.runs_on_any_thread(); }

  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override {
    for (const MutableBytes part : parts) survey_.spend(part.size());
    storage_.read(offset, parts);
  }

 private:
  const Storage& storage_;
  std::uint64_t size_;
  Survey& survey_;
};

Address recorded_end(const Transaction& file) {
  const format::Superblock& superblock = file.superblock();
  // A writer that sets its flag brings the record up to date only now and then.
  return superblock.version >= 3 && superblock.flags != 0 ? file.end() : superblock.end;
}

bool was_written_by_jld2(const Transaction& file) {
  if (file.superblock().base == 0) return false;
  std::array<std::byte, 64> start{};
  file.storage().read_one(0, start);
  // Its first releases began like JLD, which libhdf5 writes, with a higher version.
  return as_text(start).starts_with("HDF5-based Julia Data Format") ||
         as_text(start).starts_with("Julia data file (HDF5), version 0.2");
}

}  // namespace

Survey::Survey(const Storage& storage, Purpose purpose, std::uint64_t budget)
    : purpose_(purpose),
      budget_(budget),
      file_(std::make_unique<MeteredView>(storage, *this), false, std::nullopt),
      end_(recorded_end(file_.transaction)),
      is_jld2_(was_written_by_jld2(file_.transaction)) {}

void Survey::spend(std::uint64_t bytes) {
  if (spent_.fetch_add(bytes) + bytes > budget_) throw OverBudget();
}

std::string Survey::path_of(ObjectId object) const {
  if (object == whole_file) return {};
  std::vector<std::string> steps;
  std::size_t length = 0;
  for (; object != whole_file && length < longest_path; object = objects_[object].parent) {
    const Object& step = objects_[object];
    // The root has no name, and an object that no link leads to is named by its address.
    if (step.parent == whole_file) continue;
    steps.push_back(step.name.empty() ? fmt::format(" -> {:#x}", step.address)
                                      : fmt::format("/{}", step.name.substr(0, longest_path)));
    length += steps.back().size();
  }
  std::string path = object == whole_file ? "" : "...";
  for (const std::string& step : steps | std::views::reverse) path += step;
  return object != whole_file || path.starts_with('/') ? path : fmt::format("/{}", path);
}

void Survey::report(Kind kind, const Place& place, std::string message) {
  if (!is_check()) throw Doubt();
  if (kind == Kind::damage && objects_[place.object].may_be_deleted) {
    kind = Kind::remark;
    message.insert(0, "only references lead here, so it may have been deleted: ");
  }
  report_.findings.push_back({kind, path_of(place.object), std::string(place.structure),
                              place.address == no_address ? std::nullopt : std::optional(place.address),
                              std::move(message)});
}

void Survey::report(const Place& place, const Error& error) {
  const bool is_beyond_us = error.code() == Errc::unsupported || error.code() == Errc::missing_filter;
  report(is_beyond_us ? Kind::unverified : Kind::damage, place, error.what());
}

bool Survey::attempt(const Place& place, FunctionRef<void()> step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    report(place, error);
  } catch (const std::bad_alloc&) {
    report(Kind::unverified, place, "it does not fit in memory");
  }
  return false;
}

void Survey::claim(ObjectId owner, Extent block, const char* what) {
  if (block.size == 0) return;
  if (block.address > end_ || block.size > end_ - block.address) {
    report(Kind::damage, {owner, what, block.address},
           fmt::format("its {} bytes reach past the recorded end of the file, {:#x}", block.size, end_));
    return;
  }
  blocks_.push_back({block, what, owner});
  claimed_ += block.size;
  if (claimed_ / most_claims_per_byte > end_) throw OverBudget();
}

Survey::Object& Survey::meet(ObjectId from, Address target) {
  const auto [entry, is_new] = by_address_.try_emplace(target, objects_.size());
  if (is_new) {
    objects_.push_back({.address = target, .parent = from, .may_be_deleted = objects_[from].may_be_deleted});
    waiting_.emplace(target, entry->second);
  }
  return objects_[entry->second];
}

void Survey::follow_link(ObjectId group, std::string_view name, Address target) {
  Object& object = meet(group, target);
  // A named datatype may have been met through a user first.
  if (object.links == 0 && object.name.empty()) {
    object.parent = group;
    object.name = name;
  }
  if (!objects_[group].may_be_deleted) ++object.links;
}

void Survey::follow_shared_message(ObjectId user, Bytes location) {
  const Address target =
      format::decode_shared_location({location, file_.transaction.widths(), "shared message"}).header;
  if (target == no_address) return;
  Object& object = meet(user, target);
  if (!objects_[user].may_be_deleted) ++object.users;
}

void Survey::follow_reference(ObjectId holder, Address target) {
  if (!by_address_.contains(target)) referenced_.try_emplace(target, holder);
}

std::optional<Survey::ObjectId> Survey::next_object() {
  if (waiting_.empty()) {
    for (const auto& [target, holder] : std::exchange(referenced_, {})) {
      if (!by_address_.contains(target)) meet(holder, target).may_be_deleted = !is_jld2_;
    }
  }
  if (waiting_.empty()) return std::nullopt;
  const ObjectId next = waiting_.top().second;
  waiting_.pop();
  return next;
}

void Survey::check_link_counts() {
  if (is_jld2_) return;
  // What could not be read may hold more links, and one shared attribute may stand for many users.
  const bool has_seen_all = report_.findings.empty();
  const bool knows_users = !file_.shared_messages.has_table();
  for (ObjectId id = 0; id < objects_.size(); ++id) {
    const Object& object = objects_[id];
    if (!object.link_count || object.may_be_deleted) continue;
    const std::uint64_t found = object.links + (knows_users ? object.users : 0);
    const bool is_low = *object.link_count < found;
    if (is_low || (*object.link_count > object.links + object.users && has_seen_all && is_check())) {
      report(is_low ? Kind::damage : Kind::remark, {id, "object header", object.address},
             fmt::format("its link count is {} and should be {}, so {}", *object.link_count, found,
                         is_low ? "it could be freed while in use" : "deleting it will not free its space"));
    }
  }
}

std::vector<Extent> Survey::check_space() {
  std::ranges::sort(blocks_, {}, [](const Block& block) { return std::pair(block.extent.address, block.owner); });
  std::vector<Extent> holes;
  Block furthest{{0, 0}, "", whole_file};
  // JLD2 has left a collection's header out of its size, and so reads that much further.
  const std::uint64_t margin = is_jld2_ ? format::heap_header_size(file_.transaction.widths()) : 0;
  const auto add_hole_up_to = [&](Address next) {
    const Address start = furthest.extent.end() + margin;
    if (next <= start) return;
    holes.push_back({start, next - start});
    report_.leaked_bytes += next - start;
  };
  // Debris must not hide an overlap between two blocks that are in use.
  Block furthest_alive = furthest;
  for (const Block& block : blocks_) {
    add_hole_up_to(block.extent.address);
    const Block& earlier = furthest_alive.extent.overlaps(block.extent) ? furthest_alive : furthest;
    if (earlier.extent.overlaps(block.extent)) {
      const bool blames_earlier = objects_[earlier.owner].may_be_deleted;
      const Block& blamed = blames_earlier ? earlier : block;
      const Block& other = blames_earlier ? block : earlier;
      report(Kind::damage, {blamed.owner, blamed.what, blamed.extent.address},
             fmt::format("it overlaps the {} at {:#x}{}{}", other.what, other.extent.address,
                         other.owner == whole_file ? "" : " of ", path_of(other.owner)));
    }
    if (block.extent.end() > furthest.extent.end()) furthest = block;
    if (block.extent.end() > furthest_alive.extent.end() && !objects_[block.owner].may_be_deleted) {
      furthest_alive = block;
    }
  }
  add_hole_up_to(end_);
  return holes;
}

CheckReport Survey::take_report() {
  report_.objects = by_address_.size();
  return std::move(report_);
}

}  // namespace pentad
