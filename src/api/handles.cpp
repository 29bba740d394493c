#include "api/handles.hpp"

#include <chrono>
#include <thread>

#include "model/storage_type.hpp"

namespace pentad {

std::string join_paths(std::string_view base, std::string_view relative) {
  // A handle that came from a reference has no path, and neither have its members.
  if (base.empty() && !relative.starts_with('/')) return {};
  std::string path(relative.starts_with('/') ? "/" : base);
  for (std::string_view name = take_name(relative); !name.empty(); name = take_name(relative)) {
    if (path.size() > 1) path += '/';
    path += name;
  }
  return path;
}

bool Handles::may_pass(const Object& handle, const Error& error, int attempt) {
  constexpr int most_attempts = 12;
  const bool looks_damaged = error.code() == Errc::corrupt || error.code() == Errc::truncated;
  if (!looks_damaged || attempt >= most_attempts || !object(handle).file().transaction.is_followed()) return false;
  std::this_thread::sleep_for(std::chrono::microseconds(50 << attempt));
  const FileAccess::Call call(access(handle));
  access(handle).file().refresh();
  return true;
}

void Handles::describe(const Object& handle, std::string_view path, Error& error) {
  access(handle).note_reported();
  std::string place = join_paths(handle.path(), path);
  if (place.empty()) place = fmt::format("object at {:#x}{}{}", handle.address(), path.empty() ? "" : ": ", path);
  error.add_context(place);
  error.add_context(handle.file_name());
}

ElementType Handles::element_for(FileState& file, const Datatype& type) {
  return {type.is_plain() ? type : stored_type(type, file.transaction.widths().offset)};
}

ElementType Handles::element_for(FileState& file, const Object& named_type) {
  StoredObject& named = object(named_type);
  require_kind(named, ObjectKind::datatype);
  if (&named.file() != &file) fail(Errc::invalid_argument, "the named datatype belongs to another file");
  // libhdf5 counts a type's users as links. They are never counted down here, since other writers do not count them up.
  named.add_link();
  return {named.element().type, named.address()};
}

std::optional<Object> Handles::named_type_of(const Object& user, const ElementType& element) {
  if (element.named == no_address) return std::nullopt;
  return call(user, [&] { return make({user.location_.access, access(user).file().open(element.named)}, {}); });
}

}  // namespace pentad
