#pragma once

#include <filesystem>
#include <initializer_list>

namespace pentad {

/// In upper or lower case.
bool has_extension(const std::filesystem::path& path, std::initializer_list<const char*> extensions);

}  // namespace pentad
