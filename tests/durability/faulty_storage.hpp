#pragma once

#include <cstring>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/fail.hpp"
#include "storage/file_storage.hpp"

namespace pentad {

/// Everything that was asked of a storage that could change it, in order.
struct Journal {
  struct Operation {
    const char* kind;
    /// Where a write begins, or the size that a resize sets.
    std::uint64_t position = 0;
    std::vector<std::byte> bytes;
  };

  std::vector<Operation> operations;
  /// The number of the one operation that fails, with `error`. Later ones would succeed.
  std::optional<std::size_t> failing;
  int error = 0;
};

/// A file on disk that keeps a journal, and fails on request.
class FaultyStorage final : public Storage {
 public:
  FaultyStorage(const std::filesystem::path& path, Journal& journal)
      : file_(path, FileStorage::Access::write), journal_(journal) {}

  std::uint64_t size() const override { return file_.size(); }
  void read(std::uint64_t offset, std::span<const MutableBytes> parts) const override { file_.read(offset, parts); }
  /// This keeps the journal the same from run to run.
  bool runs_on_any_thread() const noexcept override { return false; }

  void write(std::uint64_t offset, std::span<const Bytes> parts) override {
    std::vector<std::byte> bytes;
    for (const Bytes part : parts) bytes.insert(bytes.end(), part.begin(), part.end());
    record({"write", offset, std::move(bytes)});
    file_.write(offset, parts);
  }

  void resize(std::uint64_t size) override {
    record({"resize", size});
    file_.resize(size);
  }

  void barrier() override { record({"barrier"}); }
  void close() override { file_.close(); }

 private:
  void record(Journal::Operation operation) {
    journal_.operations.push_back(std::move(operation));
    if (journal_.failing == journal_.operations.size() - 1) fail(Errc::io, "{}", std::strerror(journal_.error));
  }

  FileStorage file_;
  Journal& journal_;
};

}  // namespace pentad
