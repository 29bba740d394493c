#include "filters/pipeline.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <new>
#include <utility>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "filters/codec.hpp"
#include "filters/deflate_history.hpp"
#include "filters/registry.hpp"

namespace pentad {
namespace {

/// The width of a chunk's filter mask.
constexpr std::size_t max_filters = 32;

bool is_skipped(std::uint32_t filter_mask, std::size_t stage) { return (filter_mask >> stage & 1) != 0; }

/// The most that a built-in filter may be handed, or hand back, for a chunk of `size` bytes. The worst real case is
/// bitshuffle with zstd on blocks of eight bytes, at 2.7 times.
std::size_t intermediate_limit(std::size_t size) { return 3 * size + 4 * kib; }

/// A chunk between two stages: the caller's bytes at first, later a part of some stage's result.
class Payload {
 public:
  explicit Payload(Bytes borrowed) noexcept : bytes_(borrowed) {}

  Bytes bytes() const noexcept { return bytes_; }
  bool is_borrowed() const noexcept { return bytes_.data() != owner_.data(); }

  void replace(Buffer result) noexcept {
    owner_ = std::move(result);
    bytes_ = owner_;
  }

  void narrow(Bytes part) noexcept { bytes_ = part; }

  /// The bytes in a buffer of their own, followed by `extra` unset ones. Copies only what is borrowed.
  Buffer release(std::size_t extra = 0) {
    if (!is_borrowed()) {
      owner_.resize(bytes_.size() + extra);
      return std::move(owner_);
    }
    Buffer copy(bytes_.size() + extra);
    copy_bytes(bytes_, copy.data());
    return copy;
  }

 private:
  Bytes bytes_;
  Buffer owner_;
};

/// Runs a caller's function, whose failures become `code` unless they are an `Error` already.
Buffer run_custom(const CustomFilter::Function& function, Buffer chunk, const Filter& filter, Errc code) {
  try {
    function(chunk, filter.parameters);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const abi::__forced_unwind&) {
    throw;  // The thread is exiting, as Python's daemon threads do at shutdown.
  } catch (const std::exception& exception) {
    fail(code, "{}", exception.what());
  } catch (...) {
    fail(code, "threw an unknown exception");
  }
  return chunk;
}

/// Runs one stage of encoding. Returns false, with `payload` unchanged, if the filter is to be skipped.
bool encode_stage(const Filter& filter, const Codec* codec, std::size_t limit, DeflateHistory* history,
                  Payload& payload) {
  const auto custom = codec == nullptr ? require_custom_encoder(filter) : nullptr;
  const std::size_t size = payload.bytes().size();
  try {
    if (custom != nullptr) {
      // A filter that is skipped must leave its input intact.
      Buffer chunk = filter.optional ? Buffer::copy_of(payload.bytes()) : payload.release();
      payload.replace(run_custom(custom->encode, std::move(chunk), filter, Errc::invalid_argument));
    } else if (codec->write_trailer != nullptr) {
      Buffer chunk = payload.release(*codec->fixed_growth);
      codec->write_trailer({chunk.data(), size}, chunk.data() + size);
      payload.replace(std::move(chunk));
    } else {
      if (codec->must_be_first && !payload.is_borrowed()) fail(Errc::unsupported, "must be the first filter");
      if (size > limit) fail(Errc::unsupported, "earlier filters grew the chunk beyond {} bytes", limit);
      Buffer result = codec == &deflate_codec && history != nullptr ? encode_deflate(payload.bytes(), filter, *history)
                                                                    : codec->encode(payload.bytes(), filter);
      if (result.empty() && size > 0) return false;
      payload.replace(std::move(result));
    }
    return true;
  } catch (Error& error) {
    if (filter.optional) return false;
    error.add_context(filter_label(filter));
    throw;
  }
}

/// Undoes a built-in filter whose result takes at most `size` bytes, into `out` if that is given.
void decode_stage(const Filter& filter, const Codec& codec, std::size_t size, std::byte* out, Payload& payload) {
  if (codec.write_trailer != nullptr) {
    payload.narrow(codec.decode(payload.bytes(), filter, {}));
  } else if (out != nullptr) {
    payload.narrow(codec.decode(payload.bytes(), filter, {out, size}));
  } else {
    Buffer room(size);
    const Bytes result = codec.decode(payload.bytes(), filter, room);
    if (result.data() == room.data()) payload.replace(std::move(room));
    payload.narrow(result);
  }
}

}  // namespace

std::vector<Filter> configure_filters(std::span<const Filter> filters, const ChunkDescription& chunk) {
  if (filters.size() > max_filters) {
    fail(Errc::invalid_argument, "{} filters are more than the limit of {}", filters.size(), max_filters);
  }
  std::vector<Filter> configured(filters.begin(), filters.end());
  for (Filter& filter : configured) {
    if (const Codec* codec = find_codec(filter.id)) {
      try {
        if (codec->must_be_first && &filter != configured.data())
          fail(Errc::invalid_argument, "must be the first filter");
        if (codec->configure != nullptr) codec->configure(filter, chunk);
      } catch (const Error& error) {
        // What would be damage in a file is here the caller's mistake.
        fail(error.code() == Errc::corrupt ? Errc::invalid_argument : error.code(), "{}: {}", codec->name,
             error.what());
      }
      filter.name = codec->name;
    } else {
      configure_custom_filter(filter);
    }
  }
  return configured;
}

Pipeline::Pipeline(std::vector<Filter> filters) : filters_(std::move(filters)) {
  if (filters_.size() > max_filters) {
    fail(Errc::corrupt, "{} filters are more than the limit of {}", filters_.size(), max_filters);
  }
  built_in_.reserve(filters_.size());
  for (const Filter& filter : filters_) built_in_.push_back(find_codec(filter.id));
}

bool Pipeline::runs_on_any_thread() const noexcept { return std::ranges::count(built_in_, nullptr) == 0; }

void Pipeline::require_encoders() const {
  for (std::size_t stage = 0; stage < filters_.size(); ++stage) {
    if (built_in_[stage] == nullptr) require_custom_encoder(filters_[stage]);
  }
}

std::size_t Pipeline::size_before(std::size_t stage, std::uint32_t filter_mask, std::size_t chunk_size) const noexcept {
  std::size_t size = chunk_size;
  for (std::size_t earlier = 0; earlier < stage; ++earlier) {
    if (is_skipped(filter_mask, earlier)) continue;
    const Codec* codec = built_in_[earlier];
    if (codec == nullptr || !codec->fixed_growth) return intermediate_limit(chunk_size);
    size += *codec->fixed_growth;
  }
  return size;
}

void Pipeline::decode(Bytes stored, std::uint32_t filter_mask, MutableBytes out) const {
  const auto last_stage = static_cast<std::size_t>(std::countr_one(filter_mask));
  Payload payload(stored);
  for (std::size_t stage = filters_.size(); stage-- > 0;) {
    if (is_skipped(filter_mask, stage)) continue;
    const Filter& filter = filters_[stage];
    const Codec* codec = built_in_[stage];
    const auto custom = codec == nullptr ? require_custom_filter(filter) : nullptr;
    with_context([&] { return filter_label(filter); },
                 [&] {
                   if (custom != nullptr) {
                     payload.replace(run_custom(custom->decode, payload.release(), filter, Errc::corrupt));
                   } else {
                     decode_stage(filter, *codec, size_before(stage, filter_mask, out.size()),
                                  stage == last_stage ? out.data() : nullptr, payload);
                   }
                 });
  }
  const Bytes result = payload.bytes();
  if (result.size() != out.size()) fail(Errc::corrupt, "data decodes to {} bytes, not {}", result.size(), out.size());
  if (result.data() != out.data()) copy_bytes(result, out.data());
}

RawChunk Pipeline::encode(Bytes chunk, DeflateHistory* history) const {
  Payload payload(chunk);
  std::uint32_t filter_mask = 0;
  for (std::size_t stage = 0; stage < filters_.size(); ++stage) {
    if (!encode_stage(filters_[stage], built_in_[stage], intermediate_limit(chunk.size()), history, payload)) {
      filter_mask |= std::uint32_t{1} << stage;
    }
  }
  // A codec's buffer is sized for its worst case, which a small result should not pin while it waits to be written.
  const bool is_small = payload.bytes().size() < chunk.size() / 4;
  return {.bytes = is_small ? Buffer::copy_of(payload.bytes()) : payload.release(), .filter_mask = filter_mask};
}

}  // namespace pentad
