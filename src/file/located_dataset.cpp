#include "file/located_dataset.hpp"

#include <optional>
#include <utility>

#include "dataset/virtual_store.hpp"
#include "file/paths.hpp"

namespace pentad {
namespace {

constexpr std::size_t deepest_nesting = 16;
/// Overlapping sources multiply at each level, so those below the second are rationed.
constexpr std::size_t most_deep_sources = std::size_t{1} << 20;

/// The name inside the folder `prefix`, if there is such a file.
std::string with_prefix(const std::string& name, std::string prefix, const FileAccess& access) {
  constexpr std::string_view origin = "${ORIGIN}";
  if (prefix.empty()) return name;
  if (prefix.starts_with(origin)) prefix.replace(0, origin.size(), access.folder().native());
  const std::filesystem::path path = std::filesystem::path(working_folder()) / prefix / name;
  return file_exists(path) ? path.native() : name;
}

struct HeldLocation {
  explicit HeldLocation(Location&& found) : held(std::move(found)), call(*held.access) {}

  Location held;
  FileAccess::Call call;
};

class OpenSource final : private HeldLocation, public LocatedDataset {
 public:
  OpenSource(Location&& found, const LocatedDataset& user)
      : HeldLocation(std::move(found)), LocatedDataset(held, &user) {}
};

}  // namespace

void LocatedDataset::require_progress(const StoredObject& source) const {
  std::size_t depth = 0;
  const LocatedDataset* outermost = this;
  for (const LocatedDataset* user = this; user != nullptr; user = user->user_, ++depth) {
    if (&user->dataset() == &source) fail(Errc::corrupt, "the sources of virtual datasets form a cycle");
    outermost = user;
  }
  if (depth > deepest_nesting) fail(Errc::unsupported, "virtual datasets nest more than {} deep", deepest_nesting);
  if (depth > 2 && ++outermost->deep_sources_ > most_deep_sources) {
    fail(Errc::unsupported, "one call needs more than {} sources of nested virtual datasets", most_deep_sources);
  }
}

std::unique_ptr<DatasetAccess> LocatedDataset::open_source(const std::string& file, const std::string& path) const {
  std::shared_ptr<FileAccess> access = location_.access;
  try {
    if (file != ".")
      access =
          access->open_other(with_prefix(file, dataset().virtual_store()->prefix(), *access), "HDF5_VDS_PREFIX", true);
  } catch (const Error& error) {
    if (error.code() != Errc::not_found) throw;
    return nullptr;
  }
  const FileAccess::Call call(*access);
  std::optional<Location> found = try_resolve({access, access->file().root()}, path);
  if (!found) return nullptr;
  require_kind(*found->object, ObjectKind::dataset);
  require_progress(*found->object);
  return std::make_unique<OpenSource>(std::move(*found), *this);
}

}  // namespace pentad
