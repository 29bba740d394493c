#include "registered_conversions.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>

#include "types.hpp"

namespace pentad::hdf5 {
namespace {

constexpr std::size_t most_remembered = 256;

struct Registration {
  H5T_pers_t persistence;
  std::string name;
  Datatype from;
  Datatype to;
  H5T_conv_t function;

  bool may_serve(const Datatype& source, const Datatype& destination) const {
    if (persistence == H5T_PERS_HARD) return are_alike(from, source) && are_alike(to, destination);
    return from.type_class() == source.type_class() && to.type_class() == destination.type_class();
  }
};

/// What a search found, which may be nothing.
struct Answer {
  Datatype from;
  Datatype to;
  std::shared_ptr<RegisteredConversion> conversion;
};

struct Table {
  /// Never destroyed, because the functions may belong to an interpreter that is gone by then.
  static Table& instance() {
    static auto& table = *new Table;
    return table;
  }

  std::mutex mutex;
  std::vector<Registration> registrations;
  std::vector<Answer> answers;
  /// For each class, a bit for each class that something was ever registered to convert it to.
  std::array<std::atomic<unsigned>, H5T_NCLASSES> destinations{};
};

std::atomic<unsigned>& destinations_of(const Datatype& from) {
  return Table::instance().destinations[static_cast<std::size_t>(from.type_class())];
}

unsigned bit_of(const Datatype& type) { return 1U << static_cast<unsigned>(type.type_class()); }

void change_registrations(FunctionRef<void(std::vector<Registration>&)> change) {
  Table& table = Table::instance();
  std::vector<Answer> stale;  // Their functions hear of it once the lock is released.
  const std::lock_guard lock(table.mutex);
  change(table.registrations);
  stale.swap(table.answers);
}

}  // namespace

RegisteredConversion::RegisteredConversion(H5T_conv_t its_function, const Datatype& its_from, const Datatype& its_to)
    : function(its_function),
      from(add_type(its_from)),
      to(add_type(its_to)),
      to_size(its_to.size()),
      is_accepted(function(from, to, &state, 0, 0, 0, nullptr, nullptr, H5P_DATASET_XFER_DEFAULT) >= 0) {
  state.command = H5T_CONV_CONV;
  forget_errors();
}

RegisteredConversion::~RegisteredConversion() {
  state.command = H5T_CONV_FREE;
  if (is_accepted) function(from, to, &state, 0, 0, 0, nullptr, nullptr, H5P_DATASET_XFER_DEFAULT);
}

void RegisteredConversion::run(std::size_t count, std::byte* elements, std::byte* background, hid_t transfer) {
  Buffer zeros;
  if (background == nullptr && state.need_bkg != H5T_BKG_NO) {
    zeros = Buffer::zeroed(count * to_size);
    background = zeros.data();
  }
  if (function(from, to, &state, count, 0, 0, elements, background,
               transfer == H5P_DEFAULT ? H5P_DATASET_XFER_DEFAULT : transfer) < 0) {
    fail(Errc::type_mismatch, "the registered conversion failed");
  }
}

std::shared_ptr<RegisteredConversion> find_registered(const Datatype& from, const Datatype& to) {
  if ((destinations_of(from).load(std::memory_order_relaxed) & bit_of(to)) == 0) return nullptr;
  Table& table = Table::instance();
  std::unique_lock lock(table.mutex);
  for (const Answer& answer : std::views::reverse(table.answers)) {
    if (answer.from == from && answer.to == to) return answer.conversion;
  }
  std::vector<H5T_conv_t> candidates;
  for (const H5T_pers_t persistence : {H5T_PERS_HARD, H5T_PERS_SOFT}) {
    for (const Registration& registration : std::views::reverse(table.registrations)) {
      if (registration.persistence == persistence && registration.may_serve(from, to))
        candidates.push_back(registration.function);
    }
  }
  lock.unlock();

  std::shared_ptr<RegisteredConversion> found;
  for (auto next = candidates.begin(); !found && next != candidates.end(); ++next) {
    found = std::make_shared<RegisteredConversion>(*next, from, to);
    if (!found->is_accepted) found.reset();
  }
  Answer oldest;
  const std::lock_guard relock(table.mutex);
  if (table.answers.size() == most_remembered) {
    oldest = std::move(table.answers.front());
    table.answers.erase(table.answers.begin());
  }
  table.answers.push_back({from, to, found});
  return found;
}

extern "C" {

herr_t H5Tregister(H5T_pers_t persistence, const char* name, hid_t from, hid_t to, H5T_conv_t function) {
  return api([&] {
    require(persistence == H5T_PERS_HARD || persistence == H5T_PERS_SOFT, "a conversion is either hard or soft");
    require(function != nullptr, "the conversion has no function");
    const Registration added{persistence, std::string(name_from(name)), datatype_of(from), datatype_of(to), function};
    change_registrations([&](std::vector<Registration>& all) { all.push_back(added); });
    destinations_of(added.from) |= bit_of(added.to);
  });
}

herr_t H5Tunregister(H5T_pers_t persistence, const char* name, hid_t from, hid_t to, H5T_conv_t function) {
  return api([&] {
    const std::optional<Datatype> source = from > 0 ? std::optional(datatype_of(from)) : std::nullopt;
    const std::optional<Datatype> destination = to > 0 ? std::optional(datatype_of(to)) : std::nullopt;
    const auto matches = [&](const Registration& old) {
      return (persistence == H5T_PERS_DONTCARE || persistence == old.persistence) &&
             (name == nullptr || *name == '\0' || old.name == name) &&
             (function == nullptr || function == old.function) &&
             old.may_serve(source.value_or(old.from), destination.value_or(old.to));
    };
    change_registrations([&](std::vector<Registration>& all) { std::erase_if(all, matches); });
  });
}

}  // extern "C"
}  // namespace pentad::hdf5
