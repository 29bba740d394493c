#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/function_ref.hpp"
#include "interpreter.hpp"
#include "storage/storage.hpp"

// Files that Python holds. Both are called under Python's lock, and the results used without it.
namespace pentad::python {

/// Reads and writes through a binary file object's `seek`, `readinto` or `read`, `write`, `truncate` and `flush`.
class FileObjectStorage final : public Storage {
 public:
  explicit FileObjectStorage(nb::handle file);
  ~FileObjectStorage() override;

  std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override;
  bool runs_on_any_thread() const noexcept override { return false; }
  void write(std::uint64_t offset, std::span<const Bytes> parts) override;
  void resize(std::uint64_t size) override;
  /// Has the object pass on what it holds back.
  void barrier() override;
  void close() override;

 private:
  void with_file(FunctionRef<void()> action) const;
  void read_next(MutableBytes out) const;
  void write_next(Bytes bytes);

  nb::object file_;
  bool has_readinto_;
  std::atomic<std::uint64_t> size_;
  bool is_flushed_ = true;
  /// Keeps a seek with what follows it. It is taken before Python's lock.
  mutable std::mutex mutex_;
};

/// A read-only file in an object's own buffer.
std::unique_ptr<Storage> open_buffer(nb::handle object);

}  // namespace pentad::python
