#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

#include "base/encoder.hpp"
#include "base/thread_pool.hpp"
#include "model/failure.hpp"

namespace pentad {
namespace {

TEST(Lookup3, MatchesThePublishedValues) {
  EXPECT_EQ(lookup3({}), 0xdeadbeef);
  EXPECT_EQ(lookup3(as_bytes("Four score and seven years ago")), 0x17770551U);
}

TEST(Cursor, ReadsWhatAnEncoderWroteAtEveryWidth) {
  for (const std::size_t width : {2, 4, 8, 16}) {
    Encoder out({width, width});
    out.address(0x1234);
    out.address(no_address);
    out.c_string("name");
    out.checksum();
    Cursor in(out.view(), out.widths(), "sample");
    EXPECT_EQ(in.address(), 0x1234U);
    EXPECT_EQ(in.address(), no_address);
    EXPECT_EQ(in.c_string(), "name");
    in.expect_checksum();
    EXPECT_FAILURE(corrupt, "damaged sample: it ends early", in.u8());
  }
}

TEST(Encoder, RefusesANumberThatItsFieldWouldCut) {
  Encoder out({2, 2});
  EXPECT_FAILURE(out_of_range, "65536", out.length(65536));
}

TEST(SmallVector, KeepsItsValuesThroughGrowthCopiesAndMoves) {
  for (const std::size_t size : {0, 3, 4, 5, 100}) {
    std::vector<int> expected(size);
    std::iota(expected.begin(), expected.end(), 1);
    const SmallVector<int, 4> original(expected);
    SmallVector<int, 4> copy;
    copy.resize(7, -1);
    copy = original;
    const SmallVector<int, 4> moved(std::move(copy));
    EXPECT_EQ(std::vector(moved.begin(), moved.end()), expected);
  }
}

TEST(Buffer, KeepsItsBytesAsItGrowsThroughEveryKindOfMemory) {
  Buffer buffer = Buffer::copy_of(as_bytes("start"));
  for (const std::size_t size : {100 * kib, 3 * mib, 40 * mib}) {
    buffer.resize(size);
    buffer.data()[size - 1] = std::byte{1};
    EXPECT_TRUE(as_text(buffer).starts_with("start"));
  }
}

TEST(ParallelFor, RunsEachIndexOnce) {
  std::vector<std::atomic<int>> calls(1000);
  parallel_for(calls.size(), [&](std::size_t index) { ++calls[index]; });
  for (const std::atomic<int>& count : calls) EXPECT_EQ(count, 1);
}

TEST(ParallelFor, ThrowsTheFailureOfTheLowestIndex) {
  EXPECT_FAILURE(io, "index 40", parallel_for(1000, [](std::size_t index) {
                   if (index >= 40) fail(Errc::io, "index {}", index);
                 }));
}

/// Whether `count` calls all ran at the same time.
bool run_together(std::size_t count) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  std::atomic<std::size_t> begun = 0;
  std::atomic<bool> met = true;
  parallel_for(count, [&](std::size_t) {
    ++begun;
    while (begun < count && met) {
      if (std::chrono::steady_clock::now() > deadline) met = false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  return met;
}

TEST(ParallelFor, UsesEveryThreadAfterASmallerJob) {
  // In a fresh process, since the number of threads is read once.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto grow = [] {
    setenv("PENTAD_THREADS", "16", 1);
    run_together(4);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    _exit(run_together(16) ? 0 : 1);
  };
  EXPECT_EXIT(grow(), testing::ExitedWithCode(0), "");
}

TEST(Task, RunsWhenWaitedForAndNotWhenDropped) {
  int runs = 0;
  {
    const Task dropped([&] { ++runs; });
  }
  const Task awaited([&] { ++runs; });
  awaited.wait();
  awaited.wait();
  EXPECT_EQ(runs, 1);
}

TEST(Task, GivesEachWaiterAnErrorOfItsOwn) {
  const Task task([] { throw Error(Errc::corrupt, "cause"); });
  for (int waiter = 0; waiter < 2; ++waiter) {
    try {
      task.wait();
      ADD_FAILURE() << "no error";
    } catch (Error& error) {
      error.add_context("place");
      EXPECT_STREQ(error.what(), "place: cause");
    }
  }
}

TEST(Task, ThatWasQueuedAtAForkEndsInBothProcesses) {
  std::atomic<int> runs = 0;
  std::vector<Task> tasks;
  for (int i = 0; i < 200; ++i) tasks.emplace_back([&] { ++runs; }).start();
  const pid_t child = fork();
  for (const Task& task : tasks) task.wait();
  if (child == 0) _exit(runs == 200 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(runs, 200);
}

}  // namespace
}  // namespace pentad
