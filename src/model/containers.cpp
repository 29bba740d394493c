#include <string>
#include <string_view>

#include "base/fail.hpp"
#include "model/storage_type.hpp"
#include "pentad/describe.hpp"

namespace pentad {
namespace {

Arena& require_arena(Arena* arena) {
  if (arena == nullptr) {
    fail(Errc::invalid_argument, "views own no memory, so read them into an Array or give the target an arena");
  }
  return *arena;
}

constexpr SequenceAccess string_view_access{
    .view =
        [](const void* container) {
          const auto& text = *static_cast<const std::string_view*>(container);
          return SequenceView{text.data(), text.size()};
        },
    .resize = [](void* container, std::size_t count, const Datatype& /*element*/, Arena* arena) -> void* {
      Arena& owner = require_arena(arena);
      void* text = count == 0 ? nullptr : owner.allocate(count);
      *static_cast<std::string_view*>(container) = {static_cast<const char*>(text), count};
      return text;
    }};

/// Takes its padding from `variable_string`, so that it is stored as that type.
Datatype text_type(std::size_t size, const SequenceAccess* access) {
  SequenceType layout = *Datatype::variable_string().as<SequenceType>();
  layout.access = access;
  return {size, std::move(layout)};
}

}  // namespace

constinit const SequenceAccess sequence_view_access{
    .view = [](const void* container) { return *static_cast<const SequenceView*>(container); },
    .resize = [](void* container, std::size_t count, const Datatype& element, Arena* arena) -> void* {
      void* elements = construct_native(element, count, require_arena(arena)).data();
      *static_cast<SequenceView*>(container) = {elements, count};
      return elements;
    }};

Datatype Describe<std::string>::type() {
  return text_type(sizeof(std::string), detail::owning_sequence<std::string>({}, true).as<SequenceType>()->access);
}

Datatype Describe<std::string_view>::type() { return text_type(sizeof(std::string_view), &string_view_access); }

}  // namespace pentad
