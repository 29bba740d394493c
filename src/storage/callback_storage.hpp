#pragma once

#include <mutex>

#include "pentad/options.hpp"
#include "storage/storage.hpp"

namespace pentad {

/// A read-only file behind the caller's own I/O.
class CallbackStorage final : public Storage {
 public:
  explicit CallbackStorage(ReadCallbacks callbacks);

  std::uint64_t size() const override { return callbacks_.size; }
  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override;
  bool runs_on_any_thread() const noexcept override { return false; }
  void close() override { callbacks_.read = nullptr; }

 private:
  void call(std::uint64_t offset, MutableBytes out) const;

  ReadCallbacks callbacks_;
  mutable std::mutex one_call_;
};

}  // namespace pentad
