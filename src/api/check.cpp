#include "pentad/check.hpp"

#include <array>

#include "api/handles.hpp"
#include "file/check.hpp"
#include "pentad/file.hpp"

namespace pentad {

std::string to_string(const Finding& finding) {
  constexpr std::array labels{"damage", "not verified", "remark"};
  std::string line = fmt::format("{}: ", labels.at(static_cast<std::size_t>(finding.kind)));
  if (!finding.path.empty()) line += finding.path + ": ";
  line += finding.structure;
  if (finding.address) line += fmt::format(" at {:#x}", *finding.address);
  return line + ": " + finding.message;
}

CheckReport check(const std::filesystem::path& path, const FileOptions& options) {
  try {
    return check(File(path, Mode::read, options));
  } catch (const Error& error) {
    if (error.code() != Errc::corrupt && error.code() != Errc::truncated) throw;
    std::string message = error.what();
    if (const std::string name = path.native() + ": "; message.starts_with(name)) message.erase(0, name.size());
    return {.findings = {{.structure = "file", .message = std::move(message)}}};
  }
}

CheckReport check(const File& file) {
  file.flush();
  return Handles::call(file, [&] {
    FileState& state = Handles::access(file).file().state();
    std::unique_lock gate(state.gate, std::defer_lock);
    if (state.transaction.is_writable() && state.transaction.is_own()) gate.lock();
    return check_stored(state.transaction.storage());
  });
}

}  // namespace pentad
