#include <cstring>
#include <string_view>
#include <variant>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "convert/c_memory.hpp"
#include "convert/step.hpp"

namespace pentad {
namespace {

std::string_view before_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

std::string_view without_trailing(std::string_view text, char padding) {
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

[[noreturn]] void refuse_nul(std::size_t position, const char* destination) {
  throw ValueError(0, fmt::format("{} would lose the NUL at byte {} of the text", destination, position));
}

// The three places where text can be. Each reads and writes one element.

struct FixedText {
  std::string_view read(const std::byte* element, const ConversionContext& /*context*/) const {
    std::string_view text = as_text({element, size});
    if (padding == StringPadding::null_terminated) return before_nul(text);
    if (padding == StringPadding::space_padded) text = without_trailing(text, ' ');
    // NumPy keeps NULs inside padded text, and libhdf5 ends it at the first.
    if (misfit == Misfit::refuse) return without_trailing(text, '\0');
    return padding == StringPadding::null_padded ? before_nul(text) : text;
  }

  void write(std::string_view text, std::byte* element, const ConversionContext& /*context*/) const {
    if (misfit == Misfit::refuse) check(text);
    text = text.substr(0, room());
    copy_bytes(as_bytes(text), element);
    std::memset(element + text.size(), padding == StringPadding::space_padded ? ' ' : 0, size - text.size());
  }

  std::size_t room() const { return padding == StringPadding::null_terminated ? size - 1 : size; }

  void check(std::string_view text) const {
    if (text.size() > room()) {
      throw ValueError(0, fmt::format("string({}) has room for {} bytes of text, not {}", size, room(), text.size()));
    }
    if (padding != StringPadding::null_terminated) {
      if (text.ends_with('\0')) refuse_nul(text.size() - 1, "a padded string");
    } else if (const std::size_t kept = before_nul(text).size(); kept < text.size()) {
      refuse_nul(kept, "a null-terminated string");
    }
  }

  std::size_t size;
  StringPadding padding;
  Misfit misfit;
};

/// libhdf5 hands these out as C strings, so they end at a NUL. One that points nowhere is a null `char*`, which
/// travels as text without data.
struct StoredText {
  std::string_view read(const std::byte* element, const ConversionContext& context) const {
    const std::string_view text = as_text(heap_of(context).load_sequence({element, size}, 1));
    if (!text.empty()) return before_nul(text);
    return as_text({element, size}).find_first_not_of('\0') == std::string_view::npos ? std::string_view() : "";
  }

  void write(std::string_view text, std::byte* element, const ConversionContext& context) const {
    if (text.data() == nullptr && keeps_null) return zero_bytes({element, size});
    const std::string_view kept = before_nul(text);
    if (kept.size() < text.size() && misfit == Misfit::refuse) refuse_nul(kept.size(), "a variable-length string");
    heap_of(context).store_sequence(as_bytes(kept), kept.size(), {element, size});
  }

  std::size_t size;
  Misfit misfit;
  bool keeps_null;
};

struct ContainedText {
  std::string_view read(const std::byte* element, const ConversionContext& /*context*/) const {
    const SequenceView view = access->view(element);
    return {static_cast<const char*>(view.data), view.size};
  }

  void write(std::string_view text, std::byte* element, const ConversionContext& context) const {
    if (text.data() == nullptr && access == &c_string_access) return store_unaligned<char*>(element, nullptr);
    copy_bytes(as_bytes(text), static_cast<std::byte*>(access->resize(element, text.size(), character, context.arena)));
  }

  const SequenceAccess* access;
  Datatype character;
};

std::variant<FixedText, StoredText, ContainedText> place_of(const Datatype& type, const Datatype& other,
                                                            Misfit misfit) {
  if (const auto* fixed = type.as<StringType>()) return FixedText{type.size(), fixed->padding, misfit};
  const SequenceType& sequence = *type.as<SequenceType>();
  if (sequence.access == nullptr) {
    const auto* partner = other.as<SequenceType>();
    return StoredText{type.size(), misfit, partner != nullptr && partner->access == &c_string_access};
  }
  return ContainedText{sequence.access, sequence.element};
}

template <class From, class To>
class TextStep final : public ConversionStep {
 public:
  TextStep(From from, To to, Misfit misfit)
      : ConversionStep(misfit == Misfit::refuse && !std::same_as<To, ContainedText>),
        from_(std::move(from)),
        to_(std::move(to)) {}

  void run(StridedInput from, StridedOutput to, std::size_t count, const ConversionContext& context) const override {
    for_each_element(from, to, count,
                     [&](const std::byte* in, std::byte* out) { to_.write(from_.read(in, context), out, context); });
  }

 private:
  From from_;
  To to_;
};

/// Between short fields that end at a NUL, where three library calls per element would be most of the work.
class ShortTextStep final : public ConversionStep {
 public:
  static constexpr std::size_t longest = 16;

  ShortTextStep(std::size_t kept, std::size_t size) : ConversionStep(false), kept_(kept), size_(size) {}

  void run(StridedInput from, StridedOutput to, std::size_t count,
           const ConversionContext& /*context*/) const override {
    for_each_element(from, to, count, [kept = kept_, size = size_](const std::byte* in, std::byte* out) {
      unsigned mask = 0xff;
      for (std::size_t i = 0; i < size; ++i) {
        const unsigned byte = i < kept ? std::to_integer<unsigned>(in[i]) & mask : 0;
        out[i] = static_cast<std::byte>(byte);
        mask = byte != 0 ? 0xff : 0;
      }
    });
  }

 private:
  std::size_t kept_;
  std::size_t size_;
};

}  // namespace

// The character sets play no part: ASCII is a subset of UTF-8, and files keep all kinds of bytes under that label.
Step plan_text(const Datatype& from, const Datatype& to, Misfit misfit) {
  const auto* source = from.as<StringType>();
  const auto* destination = to.as<StringType>();
  if (source == nullptr && destination == nullptr) {
    if (from.as<SequenceType>()->access == nullptr) require_one_stored(true, to.as<SequenceType>()->access == nullptr);
  } else if (source != nullptr && destination != nullptr && from.size() == to.size() &&
             source->padding == destination->padding && source->padding != StringPadding::null_terminated) {
    return nullptr;
  } else if (source != nullptr && destination != nullptr && misfit == Misfit::clamp &&
             to.size() <= ShortTextStep::longest && source->padding != StringPadding::space_padded &&
             destination->padding != StringPadding::space_padded) {
    const std::size_t room = FixedText{to.size(), destination->padding, misfit}.room();
    return std::make_shared<ShortTextStep>(std::min(from.size(), room), to.size());
  }
  return std::visit(
      [&]<class From, class To>(const From& in, const To& out) -> Step {
        return std::make_shared<TextStep<From, To>>(in, out, misfit);
      },
      place_of(from, to, misfit), place_of(to, from, misfit));
}

}  // namespace pentad
