#include "transfer.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/huge_pages.hpp"
#include "conversion.hpp"
#include "held_references.hpp"
#include "lists.hpp"
#include "types.hpp"

namespace pentad::hdf5 {
namespace {

const Space* selected_part(const Stored& stored, const Memory& memory, const void* data) {
  const std::uint64_t count = memory.space != nullptr ? memory.space->selected() : stored.count;
  if (count != stored.count)
    fail(Errc::invalid_argument, "{} elements are selected in memory, and {} in the file", count, stored.count);
  require(data != nullptr || count == 0, "there is no buffer");
  return memory.space != nullptr && memory.space->selection_type() != H5S_SEL_ALL ? memory.space : nullptr;
}

/// Calls `visit` with the distance in elements of each selected one, and how many came before it.
void for_each_selected(const Space* part, std::uint64_t count, FunctionRef<void(std::uint64_t, std::uint64_t)> visit) {
  std::uint64_t done = 0;
  if (part == nullptr) {
    for (; done < count; ++done) visit(done, done);
    return;
  }
  part->for_each_element([&](const Shape&, std::uint64_t index) {
    visit(index, done++);
    return true;
  });
}

/// Dense, with room to be converted in place to `other`.
Buffer gather(const Space* part, std::uint64_t count, const Datatype& type, const Datatype& other, const void* data) {
  Buffer dense = room_for(count, type, other);
  const std::size_t size = type.size();
  if (part == nullptr) {
    copy_bytes({static_cast<const std::byte*>(data), count * size}, dense.data());
    return dense;
  }
  for_each_selected(part, count, [&](std::uint64_t from, std::uint64_t to) {
    copy_bytes({static_cast<const std::byte*>(data) + from * size, size}, dense.data() + to * size);
  });
  return dense;
}

/// The compound with only those members, at any depth, to which `given` brings no values.
std::optional<Datatype> members_left_out(const Datatype& whole, const Datatype& given) {
  if (whole.type_class() != given.type_class()) return std::nullopt;
  if (const auto* array = whole.as<ArrayType>()) {
    const std::optional<Datatype> element = members_left_out(array->element, *base_of(given));
    return element ? std::optional(with_base(whole, *element)) : std::nullopt;
  }
  const auto* compound = whole.as<CompoundType>();
  if (compound == nullptr || whole == given) return std::nullopt;
  CompoundType rest;
  for (const Member& member : compound->members) {
    const std::vector<Member>& brought = given.as<CompoundType>()->members;
    const auto found = std::ranges::find(brought, member.name, &Member::name);
    const std::optional<Datatype> type =
        found == brought.end() ? member.type : members_left_out(member.type, found->type);
    if (type) rest.members.push_back({member.name, member.offset, *type});
  }
  return rest.members.empty() ? std::nullopt : std::optional(Datatype(whole.size(), std::move(rest)));
}

/// Registered functions are given the types of memory, and so cannot take part where variable-length data is stored.
bool is_for_registered(const Datatype& from, const Datatype& to) {
  return from.is_plain() && to.is_plain() && needs_registered_conversion(from, to);
}

}  // namespace

void read_elements(const Stored& stored, const Memory& memory, void* data) {
  const Space* part = selected_part(stored, memory, data);
  if (stored.count == 0) return;
  if (is_for_registered(stored.type, memory.type)) {
    Buffer values = room_for(stored.count, stored.type, memory.type);
    stored.read({.type = stored.type, .data = values.data(), .shape = {stored.count}});
    Buffer gathered = part != nullptr ? gather(part, stored.count, memory.type, memory.type, data) : Buffer();
    std::byte* earlier = part != nullptr ? gathered.data() : static_cast<std::byte*>(data);
    convert_in_place(stored.type, memory.type, stored.count, values.data(), earlier, memory.transfer_list);
    const std::size_t size = memory.type.size();
    if (part == nullptr) return copy_bytes({values.data(), stored.count * size}, static_cast<std::byte*>(data));
    return for_each_selected(part, stored.count, [&](std::uint64_t to, std::uint64_t from) {
      copy_bytes({values.data() + from * size, size}, static_cast<std::byte*>(data) + to * size);
    });
  }
  const auto references = reference_scope(memory.type, stored.opening);
  std::optional<CAllocatorScope> allocator;
  const auto options = memory.type.is_plain() ? nullptr : list_or_default<TransferList>(memory.transfer_list);
  if (options) allocator.emplace(options->allocator);
  if (part == nullptr) {
    prefer_huge_pages({static_cast<std::byte*>(data), stored.count * memory.type.size()});
    return stored.read({.type = memory.type, .data = data, .shape = {stored.count}, .misfit = Misfit::clamp});
  }
  const Selection selection = part->selection();
  stored.read({.type = memory.type, .data = data, .shape = part->shape(), .part = &selection, .misfit = Misfit::clamp});
}

void write_elements(const Stored& stored, const Memory& memory, const void* data,
                    FunctionRef<void(const Source&)> write) {
  const Space* part = selected_part(stored, memory, data);
  if (stored.count == 0) return;
  const Datatype whole = memory_form(stored.type);
  const auto references = reference_scope(holds_c_references(whole) ? whole : memory.type, stored.opening);
  const std::optional<Datatype> kept = members_left_out(whole, memory.type);
  if (!kept && !is_for_registered(memory.type, whole)) {
    if (part == nullptr)
      return write({.type = memory.type, .data = data, .shape = {stored.count}, .misfit = Misfit::clamp});
    const Selection selection = part->selection();
    return write(
        {.type = memory.type, .data = data, .shape = part->shape(), .part = &selection, .misfit = Misfit::clamp});
  }

  Buffer values = gather(part, stored.count, memory.type, whole, data);
  Buffer earlier = Buffer::zeroed(stored.count * whole.size());
  if (kept) stored.read({.type = *kept, .data = earlier.data(), .shape = {stored.count}, .misfit = Misfit::clamp});
  convert_in_place(memory.type, whole, stored.count, values.data(), earlier.data(), memory.transfer_list);
  const auto release = [&](std::byte* elements) { free_c_elements(whole, elements, stored.count); };
  const std::unique_ptr<std::byte, decltype(release)> converted(values.data(), release);
  write({.type = whole, .data = values.data(), .shape = {stored.count}, .misfit = Misfit::clamp});
}

extern "C" {

herr_t H5Diterate(void* data, hid_t type, hid_t space, H5D_operator_t visit, void* context) {
  return api({&H5E_DATASET_g, &H5E_BADITER_g, "iteration failed"}, [&] {
    require(visit != nullptr && data != nullptr, "there is no visitor, or no buffer");
    const std::size_t size = datatype_of(type).size();
    herr_t result = 0;
    space_of(space)->for_each_element([&](const Shape& position, std::uint64_t index) {
      result = visit(static_cast<std::byte*>(data) + index * size, type, static_cast<unsigned>(position.rank()),
                     position.data(), context);
      return result == 0;
    });
    return visitor_result(result);
  });
}

herr_t H5Treclaim(hid_t type, hid_t space, hid_t transfer, void* data) {
  return api([&] {
    const Datatype element = datatype_of(type);
    const auto part = space_of(space);
    std::byte* first = &given(static_cast<std::byte*>(data));
    const auto options = list_or_default<TransferList>(transfer);
    const CAllocatorScope allocator(options->allocator);
    if (element.is_plain() || part->selection_type() == H5S_SEL_ALL)
      return free_c_elements(element, first, part->selected());
    for_each_selected(part.get(), 0, [&](std::uint64_t index, std::uint64_t) {
      free_c_elements(element, first + index * element.size(), 1);
    });
  });
}

herr_t H5Dvlen_reclaim(hid_t type, hid_t space, hid_t transfer, void* data) {
  return H5Treclaim(type, space, transfer, data);
}

herr_t H5Dfill(const void* fill, hid_t fill_type, void* data, hid_t type, hid_t space) {
  return api([&] {
    const Datatype element = datatype_of(type);
    std::byte* first = &given(static_cast<std::byte*>(data));
    const auto value = fill != nullptr ? std::make_unique<OwnedElement>(datatype_of(fill_type), fill)
                                       : std::make_unique<OwnedElement>(element);
    for_each_selected(space_of(space).get(), 0, [&](std::uint64_t index, std::uint64_t) {
      value->convert_to(element, first + index * element.size());
    });
  });
}

herr_t H5Dscatter(H5D_scatter_func_t supply, void* context, hid_t type, hid_t space, void* data) {
  return api([&] {
    require(supply != nullptr && data != nullptr, "there is no callback, or no buffer");
    const std::size_t size = datatype_of(type).size();
    Bytes supplied;
    for_each_selected(space_of(space).get(), 0, [&](std::uint64_t index, std::uint64_t) {
      if (supplied.empty()) {
        const void* start = nullptr;
        std::size_t length = 0;
        visitor_result(supply(&start, &length, context));
        require(start != nullptr && length > 0 && length % size == 0, "the callback gave no whole elements");
        supplied = {static_cast<const std::byte*>(start), length};
      }
      copy_bytes(supplied.first(size), static_cast<std::byte*>(data) + index * size);
      supplied = supplied.subspan(size);
    });
    require(supplied.empty(), "the callback gave more elements than are selected");
  });
}

herr_t H5Dgather(hid_t space, const void* data, hid_t type, size_t room, void* batch, H5D_gather_func_t deliver,
                 void* context) {
  return api([&] {
    const auto part = space_of(space);
    const std::size_t size = datatype_of(type).size();
    const std::uint64_t count = part->selected();
    const std::size_t each = room / size;
    require(data != nullptr && batch != nullptr && each > 0, "a buffer is missing, or has no room for an element");
    require(deliver != nullptr || each >= count, "the buffer is too small, and there is no callback");
    for_each_selected(part.get(), 0, [&](std::uint64_t index, std::uint64_t done) {
      copy_bytes({static_cast<const std::byte*>(data) + index * size, size},
                 static_cast<std::byte*>(batch) + done % each * size);
      const std::size_t held = done % each + 1;
      if (deliver != nullptr && (held == each || done + 1 == count))
        visitor_result(deliver(batch, held * size, context));
    });
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
