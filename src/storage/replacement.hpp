#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "pentad/options.hpp"
#include "storage/storage.hpp"

namespace pentad {

/// A new file beside an existing one, with its permissions, that takes its name in one step. It is removed unless it is
/// published.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path original);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// The result stays valid when the file is published.
  std::unique_ptr<Storage> open() const;
  /// For `Durability::power`, the new file has had a `barrier`, and its name is made to survive a power cut too.
  void publish(Durability durability);

 private:
  std::filesystem::path original_;
  /// Empty once it is published.
  std::string name_;
};

}  // namespace pentad
