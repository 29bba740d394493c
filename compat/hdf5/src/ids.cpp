#include "ids.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <thread>

#include "base/process.hpp"

namespace pentad::hdf5 {
namespace {

// Below its type, an ID holds how often its slot has been used, and then the slot. Predefined ones have no uses.
constexpr unsigned slot_bits = 26;
constexpr unsigned page_bits = 10;
constexpr std::uint32_t most_uses = (1U << (id_type_shift - slot_bits)) - 1;
constexpr std::uint32_t no_slot = 1U << slot_bits;

constexpr std::uint32_t slot_of(hid_t id) { return static_cast<std::uint32_t>(id) & (no_slot - 1); }
constexpr bool is_predefined(hid_t id) { return (id >> slot_bits & most_uses) == 0; }

struct Slot {
  /// It is held for a few instructions.
  void lock() noexcept {
    while (is_locked.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() noexcept { is_locked.store(false, std::memory_order_release); }

  std::atomic<bool> is_locked = false;
  int references = 0;
  std::uint32_t uses = 0;
  std::uint32_t next_free = no_slot;
  hid_t id = 0;
  std::shared_ptr<Handle> handle;
};

/// Pages are never freed or moved, so a lookup takes no lock but its slot's.
constinit std::array<std::atomic<Slot*>, (no_slot >> page_bits)> pages{};
std::uint32_t first_free = no_slot;
std::uint32_t slots_made = 0;

std::mutex& free_list_mutex() {
  static std::mutex mutex;
  return mutex;
}

Slot* find_slot(std::uint32_t index) noexcept {
  Slot* page = pages[index >> page_bits].load(std::memory_order_acquire);
  return page != nullptr ? page + index % (1U << page_bits) : nullptr;
}

std::uint32_t take_slot() {
  [[maybe_unused]] static const bool is_fork_safe = (hold_across_fork<free_list_mutex>(), true);
  const std::lock_guard lock(free_list_mutex());
  if (first_free != no_slot) return std::exchange(first_free, find_slot(first_free)->next_free);
  if (slots_made == no_slot) fail(Errc::out_of_range, "{} IDs are open, which is the limit", no_slot);
  if (find_slot(slots_made) == nullptr) pages[slots_made >> page_bits] = new Slot[1U << page_bits];
  return slots_made++;
}

Handle* find_predefined(hid_t id) {
  const unsigned index = slot_of(id) - first_predefined;
  switch (type_of_id(id)) {
    case H5I_DATATYPE: return predefined_type(index);
    case H5I_GENPROP_CLS: return predefined_property_class(index);
    case H5I_GENPROP_LST: return predefined_property_list(index);
    case H5I_VFL: return predefined_driver(index);
    case H5I_ERROR_CLASS:
    case H5I_ERROR_MSG: return predefined_error_text(index);
    default: return nullptr;
  }
}

/// Returns a negative number if the ID is not open.
int try_add_references(hid_t id, int change) {
  if (is_predefined(id)) return find_predefined(id) != nullptr ? 1 : -1;
  Slot* slot = find_slot(slot_of(id));
  if (slot == nullptr) return -1;
  std::unique_lock slot_lock(*slot);
  if (slot->id != id) return -1;
  slot->references += change;
  if (slot->references > 0) return slot->references;
  const std::shared_ptr<Handle> handle = std::move(slot->handle);
  slot->id = 0;
  slot_lock.unlock();
  {
    const std::lock_guard lock(free_list_mutex());
    slot->next_free = std::exchange(first_free, slot_of(id));
  }
  handle->close();
  return 0;
}

const char* name_of(H5I_type_t type) {
  switch (type) {
    case H5I_FILE: return "a file";
    case H5I_GROUP: return "a group";
    case H5I_DATATYPE: return "a datatype";
    case H5I_DATASPACE: return "a dataspace";
    case H5I_DATASET: return "a dataset";
    case H5I_ATTR: return "an attribute";
    case H5I_VFL: return "a file driver";
    case H5I_GENPROP_CLS: return "a property class";
    case H5I_GENPROP_LST: return "a property list";
    case H5I_ERROR_CLASS: return "an error class";
    case H5I_ERROR_MSG: return "an error message";
    case H5I_ERROR_STACK: return "an error stack";
    default: return "a file or an object in one";
  }
}

}  // namespace

hid_t add_id(H5I_type_t type, std::shared_ptr<Handle> handle) {
  const std::uint32_t index = take_slot();
  Slot& slot = *find_slot(index);
  const std::lock_guard lock(slot);
  slot.uses = slot.uses % most_uses + 1;
  slot.references = 1;
  slot.handle = std::move(handle);
  return slot.id = hid_t{type} << id_type_shift | hid_t{slot.uses} << slot_bits | index;
}

std::shared_ptr<Handle> find_id(hid_t id) noexcept {
  // A pointer without an owner has no count for threads to fight over.
  if (is_predefined(id)) return {std::shared_ptr<void>(), find_predefined(id)};
  Slot* slot = find_slot(slot_of(id));
  if (slot == nullptr) return nullptr;
  const std::lock_guard lock(*slot);
  return slot->id == id ? slot->handle : nullptr;
}

int add_references(hid_t id, int change) {
  const int references = try_add_references(id, change);
  if (references < 0) refuse_id(id, type_of_id(id));
  return references;
}

void close_id(hid_t id, H5I_type_t type) {
  if (type_of_id(id) != type) refuse_id(id, type);
  add_references(id, -1);
}

void remove_id(hid_t id) {
  while (!is_predefined(id) && try_add_references(id, -1) > 0) {
  }
}

void refuse_id(hid_t id, H5I_type_t wanted) {
  if (find_id(id)) fail(Errc::invalid_argument, "the ID is of {}, not {}", name_of(type_of_id(id)), name_of(wanted));
  fail(Errc::invalid_argument, "invalid identifier: {} is not open as {}", id, name_of(wanted));
}

LentId::~LentId() {
  try {
    try_add_references(id_, -1);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): only a callback that closed its own file gets here.
  }
}

}  // namespace pentad::hdf5
