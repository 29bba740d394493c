#include "file/copy.hpp"

#include "api/handles.hpp"
#include "pentad/file.hpp"

namespace pentad {
namespace {

/// Calls `copy` with the engine's form of the request, and keeps the source open meanwhile.
void with_request(const Object& source, const CopyOptions& options, FunctionRef<void(const CopyRequest&)> copy) {
  const auto choose_chunking = [&](const Location& dataset, std::string_view path, Chunking& chunking) {
    options.choose_chunking(Handles::make_dataset(Location(dataset), std::string(path)), chunking);
  };
  std::optional<FileAccess::Call> call;
  with_context([&] { return "copying " + source.file_name(); }, [&] { call.emplace(Handles::access(source)); });
  copy({Handles::location(source), source.path(), options, choose_chunking});
}

}  // namespace

Object Group::copy(const Object& source, std::string_view path, const CopyOptions& options) const {
  Handles::call(*this, path, [&] {
    with_request(source, options,
                 [&](const CopyRequest& request) { copy_object(request, Handles::location(*this), path); });
  });
  return object(path);
}

File copy_file(const File& source, const std::filesystem::path& path, const CopyOptions& options, Mode mode) {
  if (mode != Mode::create && mode != Mode::overwrite) {
    fail(Errc::invalid_argument, "{}: the copy of a file must be a new file", path.native());
  }
  std::optional<File> copy;
  with_request(source, options, [&](const CopyRequest& request) {
    const FileOptions like_source{.format = request.source.object->file().format,
                                  .user_block = source.user_block_size()};
    Object& root = copy.emplace(path, mode, like_source);
    const std::shared_ptr<FileAccess> access = Handles::location(root).access;
    try {
      copy_root(request, *access);
    } catch (...) {
      access->note_reported();
      throw;
    }
    root = Handles::make({access, access->file().root()}, "/");
  });
  return std::move(copy).value();
}

}  // namespace pentad
