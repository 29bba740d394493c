#include <system_error>

#include "api/handles.hpp"
#include "base/bytes.hpp"
#include "jld/header.hpp"
#include "jld/writer.hpp"
#include "storage/file_storage.hpp"
#include "storage/replacement.hpp"

namespace pentad::jld {
namespace {

void check_name(std::string_view name) {
  for (std::string_view part = take_name(name); !part.empty(); part = take_name(name)) {
    if (is_reserved(part)) fail(Errc::invalid_argument, "JLD keeps the name {} for itself", part);
  }
}

void write_variable(Writer& writer, const std::string& file, const std::string& name, const Value& value) {
  try {
    check_name(name);
    writer.write(name, value);
  } catch (Error& error) {
    if (std::string_view(error.what()).starts_with(file + ": ")) throw;
    error.add_context(fmt::format("{}: {}", file, join_paths("/", name)));
    throw;
  }
}

void write_file(std::unique_ptr<Storage> storage, const std::string& name, const Variables& variables,
                Compression compression) {
  const std::shared_ptr<FileAccess> access =
      FileAccess::open(std::move(storage), name, {.user_block = header_size}, true);
  {
    const Group root = Handles::make_group({access, access->file().root()}, "/");
    Handles::change(root, [&] { access->file().state().transaction.write_user_block(0, as_bytes(current_header)); });
    Writer writer(root, compression);
    for (const auto& [variable, value] : variables) write_variable(writer, name, variable, value);
  }
  access->close();
}

std::unique_ptr<FileStorage> open_locked(const std::filesystem::path& file, FileStorage::Access access) {
  return with_context([&] { return file.native(); },
                      [&] {
                        auto storage = std::make_unique<FileStorage>(file, access);
                        storage->lock(true);
                        return storage;
                      });
}

}  // namespace

void save(const std::filesystem::path& file, const Variables& variables, Compression compression) {
  std::error_code ignored;
  if (std::filesystem::exists(file, ignored)) {
    const std::unique_ptr<FileStorage> original = open_locked(file, FileStorage::Access::write);
    Replacement replacement(real_path(file));
    write_file(replacement.open(), file, variables, compression);
    return replacement.publish(Durability::process);
  }
  std::unique_ptr<FileStorage> storage = open_locked(file, FileStorage::Access::create_new);
  try {
    write_file(std::move(storage), file, variables, compression);
  } catch (...) {
    std::filesystem::remove(file, ignored);
    throw;
  }
}

}  // namespace pentad::jld
