#pragma once

#include <map>

#include "base/cursor.hpp"

// On request, libhdf5 saves its metadata cache in one block when it closes a file, and then leaves stale bytes in the
// places of the structures that were in it.
namespace pentad::format {

/// The Metadata Cache Image message.
Extent decode_cache_image_message(Cursor in);

/// The true bytes of each structure, by address.
std::map<Address, Buffer> decode_cache_image(Cursor in);

}  // namespace pentad::format
