#pragma once

#include <memory>
#include <string_view>

#include "file/paths.hpp"

// Changes to a file's names. Each takes the gate of the file that it changes, which a path may reach through external
// links, and creates the missing groups on the way to a new name.
namespace pentad {

/// Makes an object and links it at `path`. If `make` or `fill` throws, nothing is left behind.
Location create_object(const Location& start, std::string_view path, FunctionRef<ObjectHeader(FileState&)> make,
                       FunctionRef<void(StoredObject&)> fill);

/// The open file in which a new link at `path` would be. Throws if none can be made there now.
std::shared_ptr<FileAccess> file_for_link(const Location& start, std::string_view path);

/// Makes an object that is deleted with its last handle, unless it has been linked by then.
Location create_unlinked_object(const Location& start, FunctionRef<ObjectHeader(FileState&)> make);

void link_object(const Location& start, std::string_view path, const std::shared_ptr<StoredObject>& target);
/// A soft or external link, whose name is taken from `path`.
void link_path(const Location& start, std::string_view path, LinkView link);

/// `to_from_root` is a guess at the new path. If it is right, the moved group is not searched for its new parent.
void move_link(const Location& from_start, std::string_view from, const Location& to_start, std::string_view to,
               std::string_view to_from_root);
void remove_link(const Location& start, std::string_view path);

}  // namespace pentad
