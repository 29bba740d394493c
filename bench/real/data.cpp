#include "data.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <random>

namespace bench {
namespace {

class Signal {
 public:
  Signal(const Extents& shape, Look look) : look_(look), across_(std::min<std::uint64_t>(shape.back(), 1 << 16)) {
    for (std::size_t column = 0; column < across_.size(); ++column) {
      across_[column] = std::sin(static_cast<double>(column) / 70);
    }
    std::minstd_rand engine(1);  // NOLINT(bugprone-random-generator-seed): every program needs the same values.
    std::poisson_distribution<int> poisson(3);
    for (std::uint8_t& count : counts_) count = static_cast<std::uint8_t>(poisson(engine));
  }

  double next() {
    if (look_ == Look::sparse && random_.below(100) != 0) return 0;
    if (look_ != Look::field) return counts_[random_.below(counts_.size())];
    if (++column_ == across_.size()) {
      column_ = 0;
      down_ = std::cos(static_cast<double>(++row_) / 90);
    }
    return 127 + 120 * down_ * across_[column_] + 2 * (random_.fraction() - random_.fraction());
  }

 private:
  Look look_;
  Random random_{1};
  std::vector<double> across_;
  std::array<std::uint8_t, 4096> counts_{};
  double down_ = 1;
  std::size_t column_ = 0;
  std::size_t row_ = 0;
};

/// Sets the `T` at `offset` in each element.
template <class T>
void fill(std::vector<std::byte>& bytes, std::size_t offset, std::size_t size, Signal& signal, double scale = 1) {
  for (std::size_t at = offset; at < bytes.size(); at += size) {
    const auto value = static_cast<T>(scale * signal.next());
    std::memcpy(&bytes[at], &value, sizeof value);
  }
}

}  // namespace

std::size_t size_of(Type type) {
  constexpr std::array<std::size_t, 11> sizes = {1, 2, 2, 4, 4, 8, 4, 8, 12, 8, 16};
  return sizes[static_cast<std::size_t>(type)];
}

std::vector<std::byte> make_values(Type type, const Extents& shape, Look look) {
  const std::size_t size = size_of(type);
  std::vector<std::byte> bytes(product(shape) * size);
  Signal signal(shape, look);
  const double scale = look == Look::field ? 16 : 1;
  switch (type) {
    case Type::u8: fill<std::uint8_t>(bytes, 0, size, signal); break;
    case Type::i16:
    case Type::u16: fill<std::int16_t>(bytes, 0, size, signal, scale); break;
    case Type::i32:
    case Type::u32: fill<std::int32_t>(bytes, 0, size, signal, scale); break;
    case Type::i64: fill<std::int64_t>(bytes, 0, size, signal, scale); break;
    case Type::f32: fill<float>(bytes, 0, size, signal); break;
    case Type::event: fill<std::int32_t>(bytes, sizeof(double), size, signal); [[fallthrough]];
    default: fill<double>(bytes, 0, size, signal);
  }
  return bytes;
}

std::vector<std::string> make_words(std::size_t count) {
  Random random(1);
  std::vector<std::string> words(count);
  for (std::string& word : words) {
    word.resize(3 + random.below(10));
    for (char& letter : word) letter = static_cast<char>('a' + random.below(26));
  }
  return words;
}

}  // namespace bench
