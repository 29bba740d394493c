#include "file/copy.hpp"

#include <tsl/robin_set.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "file/copy_data.hpp"
#include "file/copy_header.hpp"
#include "file/copy_ledger.hpp"
#include "file/copy_walk.hpp"
#include "file/linking.hpp"
#include "model/storage_type.hpp"

namespace pentad {
namespace {

using Attributes = std::shared_ptr<const AttributeListing>;

/// Attributes take about a third less space in the header than in a heap, and this many are still quick to search.
constexpr std::size_t most_made_compact = 128;

StoredDataset* as_dataset(StoredObject& object) {
  return object.kind() == ObjectKind::dataset ? static_cast<StoredDataset*>(&object) : nullptr;
}

std::uint64_t bytes_to_copy(StoredObject& object) {
  StoredDataset* dataset = as_dataset(object);
  return dataset != nullptr && holds_its_elements(*dataset) ? settled_size(*dataset) : 0;
}

/// Copies in two passes. The first makes every object that links lead to. The second fills in the attributes and
/// elements that point to other objects, whose copies are known by then, and runs the first for targets that it lacks.
class Copier {
 public:
  Copier(const CopyRequest& request, FileAccess& destination, bool makes_root)
      : request_(request),
        options_(request.options),
        destination_(destination),
        file_(destination.file().state()),
        makes_root_(makes_root),
        ledger_(destination) {}

  /// Returns the address of the copy, whose link count includes the link that the caller is to give it.
  Address run() {
    if (options_.progress) survey();
    copy_tree(request_.source, request_.source_path);
    for (; !unfinished_.empty(); unfinished_.pop_front()) finish(unfinished_.front());
    const Address copy = ledger_.count_link(*request_.source.object);
    ledger_.settle_link_counts();
    return copy;
  }

  void discard() { ledger_.discard(); }

 private:
  struct Unfinished {
    std::shared_ptr<FileAccess> access;
    Address original;
    std::string path;
  };

  void walk(const Location& start, std::string_view path, FunctionRef<bool(const CopyStep&)> visit) {
    walk_for_copy(start, std::string(path), options_, makes_root_ ? &file_ : nullptr, [&](const CopyStep& step) {
      if (step.target) ledger_.hold_file_of(*step.target);
      return visit(step);
    });
  }

  /// Finds all that links lead to, ahead of the first pass.
  void survey() {
    walk(request_.source, request_.source_path, [&](const CopyStep& step) {
      if (!step.target) return false;
      StoredObject& object = *step.target->object;
      if (!surveyed_[&object.file()].insert(object.address()).second) return false;
      ++progress_.total_objects;
      if (options_.progress) progress_.total_bytes += bytes_to_copy(object);
      return true;
    });
  }

  void copy_tree(const Location& start, std::string_view path) {
    // The copies of the objects on the way to the latest step.
    std::vector<std::shared_ptr<StoredObject>> trail;
    const auto go_back_to = [&](std::size_t depth) {
      for (; trail.size() > depth; trail.pop_back()) ledger_.retire(std::move(trail.back()));
    };
    walk(start, path, [&](const CopyStep& step) {
      go_back_to(step.depth);
      const bool is_new = step.target && !find(*step.target);
      if (is_new) trail.push_back(make(*step.target, step.path));
      if (step.depth > 0) copy_link(step, static_cast<StoredGroup&>(*trail[step.depth - 1]));
      if (is_new) fill_or_defer(*step.target, step.path, *trail.back());
      return is_new;
    });
    go_back_to(0);
  }

  std::optional<Address> find(const Location& original) const {
    return ledger_.find(original.object->file(), original.object->address());
  }

  void copy_link(const CopyStep& step, StoredGroup& group) {
    LinkView link = view_of(*step.link);
    Buffer user_value;
    if (step.target) {
      link = {.name = link.name, .address = ledger_.count_link(*step.target->object)};
    } else if (link.kind == Link::Kind::user_defined) {
      step.group->find(link.name, [&](const LinkView& found) {
        link.user_class = found.user_class;
        link.user_value = user_value = Buffer::copy_of(found.user_value);
      });
    }
    const std::shared_lock gate = destination_.begin_change();
    group.insert(link);
  }

  std::shared_ptr<StoredObject> make(const Location& original, std::string_view path) {
    StoredObject& object = *original.object;
    std::optional<Chunking> chunking = new_chunking(original, path);
    const ElementType element =
        object.kind() == ObjectKind::dataset ? object.element() : ElementType{object.element().type};
    HeaderCopy header{object, file_, {}, element_for(original, element), std::move(chunking)};
    const std::shared_lock gate = destination_.begin_change();
    std::shared_ptr<StoredObject> copy;
    if (makes_root_ && original.object == request_.source.object) {
      header.slot = file_.transaction.root_slot();
      destination_.file().replace_root(copy_header(header));
      copy = destination_.file().root();
    } else {
      header.slot = file_.transaction.space().allocate_slot(slot_size_for(header));
      try {
        copy = destination_.file().create(copy_header(header));
      } catch (const Error&) {
        file_.transaction.space().release(header.slot);
        throw;
      }
      copy->add_link();
    }
    ledger_.add(object, copy->address());
    return copy;
  }

  std::optional<Chunking> new_chunking(const Location& original, std::string_view path) const {
    StoredDataset* dataset = as_dataset(*original.object);
    if (!options_.choose_chunking || dataset == nullptr || !holds_its_elements(*dataset)) return std::nullopt;
    if (const format::Dataspace space = dataset->space(); space.is_null || space.shape.empty()) return std::nullopt;
    const Chunking old{dataset->chunks(), dataset->filters()};
    Chunking chosen = old;
    request_.choose_chunking(original, path, chosen);
    return chosen == old ? std::nullopt : std::optional(std::move(chosen));
  }

  /// A named datatype is copied along, unless it is in the destination file already and is not part of the copy.
  ElementType element_for(const Location& user, const ElementType& element) {
    const std::size_t width = file_.transaction.widths().offset;
    const bool is_same_width = user.object->file().transaction.widths().offset == width;
    const Datatype type = is_same_width ? element.type : stored_type(element.type, width);
    if (element.named == no_address) return {type};

    const Location named(user.access, user.access->file().open(element.named));
    if (named.object->kind() != ObjectKind::datatype) return {type};
    if (&named.object->file() == &file_ && !find(named)) {
      if (surveyed_.empty()) survey();
      if (!surveyed_[&file_].contains(element.named)) {
        const std::shared_lock gate = destination_.begin_change();
        named.object->add_link();
        return element;
      }
    }
    if (!find(named)) copy_tree(named, {});
    return {type, ledger_.count_link(*named.object)};
  }

  Attributes attributes_of(StoredObject& object) const {
    return options_.attributes ? object.attribute_listing(Order::natural) : std::make_shared<AttributeListing>();
  }

  void fill_or_defer(const Location& original, std::string_view path, StoredObject& copy) {
    const Attributes attributes = attributes_of(*original.object);
    const auto points_elsewhere = [](const auto& attribute) {
      return attribute->element.named != no_address || has_references(attribute->element.type);
    };
    if (has_references(copy.element().type) || std::ranges::any_of(*attributes, points_elsewhere)) {
      unfinished_.push_back({original.access, original.object->address(), std::string(path)});
    } else {
      fill(original, path, attributes, copy);
    }
  }

  void finish(const Unfinished& next) {
    const Location original(next.access, next.access->file().open(next.original));
    std::shared_ptr<StoredObject> copy = destination_.file().open(find(original).value());
    with_context([&] { return name_in_errors(original, next.path); },
                 [&] { fill(original, next.path, attributes_of(*original.object), *copy); });
    ledger_.retire(std::move(copy));
  }

  void fill(const Location& original, std::string_view path, const Attributes& attributes, StoredObject& copy) {
    bool nulls_broken = false;
    const auto retarget = [&](Address target) { return retarget_reference(original, target, nulls_broken); };
    ElementCopier elements(original.object->file(), destination_, retarget);
    const bool is_dense = attributes->size() > most_made_compact && original.object->has_dense_attributes();
    const auto add = is_dense ? &StoredObject::set_attribute : &StoredObject::add_compact_attribute;
    for (const auto& attribute : *attributes) {
      // A dimension scale goes on listing the users that were deleted, and nothing is lost with those entries.
      nulls_broken = options_.null_broken_references || attribute->name == "REFERENCE_LIST";
      with_context([&] { return "attribute " + attribute->name; },
                   [&] {
                     const ElementType element = element_for(original, attribute->element);
                     const Bytes data = elements.copy(attribute->element.type, element.type, attribute->data);
                     const std::shared_lock gate = destination_.begin_change();
                     (copy.*add)(attribute->name, element, attribute->space, data);
                   });
    }
    nulls_broken = options_.null_broken_references;
    if (StoredDataset* dataset = as_dataset(*original.object))
      fill_dataset(*dataset, path, elements, *as_dataset(copy));
    ++progress_.objects;
    report(path, 0);
  }

  void fill_dataset(StoredDataset& original, std::string_view path, ElementCopier& elements, StoredDataset& copy) {
    if (!original.element().type.is_plain() && !original.fill().empty()) {
      const Bytes value = elements.copy(original.element().type, copy.element().type, original.fill());
      const std::shared_lock gate = destination_.begin_change();
      set_fill_value(copy, value);
    }
    const std::uint64_t size = bytes_to_copy(original);
    if (size == 0) return;
    const auto report_share = [&](double done) {
      if (done < 1) report(path, static_cast<std::uint64_t>(done * static_cast<double>(size)));
    };
    copy_data({original, copy, destination_, elements, options_.working_memory, report_share});
    progress_.bytes += size;
  }

  Address retarget_reference(const Location& holder, Address target, bool nulls_broken) {
    const FileState& origin = holder.object->file();
    if (const std::optional<Address> copy = ledger_.find(origin, target)) return *copy;
    if (options_.outside_references != OutsideReferences::copy_targets) {
      if (&origin == &file_) return target;
      if (options_.outside_references == OutsideReferences::null_between_files) return 0;
    }
    Location original(holder.access, nullptr);
    try {
      original.object = holder.access->file().open_referenced(target);
    } catch (Error& error) {
      if (error.code() != Errc::corrupt && error.code() != Errc::not_found) throw;
      if (nulls_broken) return 0;
      error.add_context(fmt::format("the reference to {:#x} is broken", target));
      throw;
    }
    copy_tree(original, {});
    return find(original).value();
  }

  void report(std::string_view path, std::uint64_t more_bytes) const {
    if (!options_.progress) return;
    const std::uint64_t bytes = progress_.bytes + more_bytes;
    options_.progress({progress_.objects, std::max(progress_.total_objects, progress_.objects), bytes,
                       std::max(progress_.total_bytes, bytes), path});
  }

  const CopyRequest& request_;
  const CopyOptions& options_;
  FileAccess& destination_;
  FileState& file_;
  bool makes_root_;
  CopyLedger ledger_;
  std::deque<Unfinished> unfinished_;
  std::map<const FileState*, tsl::robin_set<Address, AddressHash>> surveyed_;
  CopyProgress progress_;
};

void copy_user_block(const Transaction& from, FileAccess& destination) {
  const std::uint64_t size = from.superblock().base;
  Buffer piece(std::min<std::uint64_t>(size, 1 * mib));
  const std::shared_lock gate = destination.begin_change();
  // Both sizes are powers of two.
  for (std::uint64_t offset = 0; offset < size; offset += piece.size()) {
    from.storage().read_one(offset, piece);
    destination.file().state().transaction.write_user_block(offset, piece);
  }
}

}  // namespace

void copy_object(const CopyRequest& request, const Location& start, std::string_view path) {
  const std::shared_ptr<FileAccess> destination = file_for_link(start, path);
  const FileAccess::Call call(*destination);
  Copier copier(request, *destination, false);
  std::shared_ptr<StoredObject> copy;
  try {
    copy = destination->file().open(copier.run());
    link_object(start, path, copy);
  } catch (...) {
    copy.reset();
    if (!destination->file().state().transaction.has_failed()) copier.discard();
    throw;
  }
  // Its new link has now been counted twice.
  const std::shared_lock gate = destination->begin_change();
  copy->drop_link();
}

void copy_root(const CopyRequest& request, FileAccess& destination) {
  destination.file().state().transaction.or_fail([&] {
    Copier(request, destination, true).run();
    copy_user_block(request.source.object->file().transaction, destination);
  });
}

}  // namespace pentad
