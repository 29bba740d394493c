#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <thread>

namespace pentad {

/// Starts a thread that takes no signals, so that they keep going to the program's own. Nothing at the system's limit.
std::optional<std::thread> try_start_thread(std::function<void()> work);

/// How often the calling thread has gone to sleep, as it does to wait for storage.
std::uint64_t sleeps_of_this_thread() noexcept;

}  // namespace pentad
