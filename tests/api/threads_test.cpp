#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "model/failure.hpp"
#include "pentad/pentad.hpp"
#include "support/temporary_folder.hpp"

namespace pentad {
namespace {

class ThreadsTest : public InTemporaryFolder {
 protected:
  ~ThreadsTest() override { set_default_cache({}); }

  /// Runs each job on a thread of its own, for `rounds` rounds.
  static void run_together(int rounds, const std::vector<std::function<void(int)>>& jobs) {
    std::vector<std::jthread> threads;
    threads.reserve(jobs.size());
    for (const auto& job : jobs) {
      threads.emplace_back([&] {
        for (int round = 0; round < rounds; ++round) EXPECT_NO_THROW(job(round));
      });
    }
  }

  static bool is_uniform(const Array<int>& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  }
};

TEST_F(ThreadsTest, MixedReadersAndWritersSeeWholeWritesAndLoseNone) {
  constexpr int rounds = 120;
  set_default_cache({.size = 400'000});
  const File file(path, Mode::create);
  const DatasetOptions packed{.chunks = {20, 300}, .filters = {shuffle(), lz4()}};
  const std::vector shared{file.create_dataset<int>("packed", {200, 600}, packed),
                           file.create_dataset<int>("plain", {200, 600})};
  const Dataset log = file.create_dataset<std::string>("log", {0}, {.max_shape = {unlimited}, .chunks = {16}});

  const auto overwrite = [&](int round) {
    shared[round % 2].write(std::vector(120'000, round));
    shared[round % 2].write(std::vector(600, round), {round});
  };
  const auto read_rows = [&](int round) {
    for (int row = 0; row < 200; row += 20) EXPECT_TRUE(is_uniform(shared[round % 2].read<int>({row})));
  };
  const auto append = [&](int round) {
    log.append(std::to_string(round));
    log.set_attribute("round " + std::to_string(round % 20), std::to_string(round));
  };
  const auto churn = [&](int round) {
    const std::string name = "scratch/" + std::to_string(round);
    file.write(name, std::vector(50, round), {.filters = {fletcher32()}});
    round % 2 == 0 ? file.move(name, "kept/" + std::to_string(round)) : file.remove(name);
  };
  const auto browse = [&](int /*round*/) {
    const File again(path);
    for (const Attribute& attribute : again.dataset("log").attributes())
      EXPECT_NE(attribute.read_as<std::string>(), "");
    for (const std::string& line : log.read<std::string>()) EXPECT_NE(line, "");
    if (!again.contains("kept")) return;
    for (const Link& link : again.group("kept").links()) EXPECT_TRUE(is_uniform(again.read<int>("kept/" + link.name)));
  };
  const auto other_file = [&](int round) {
    save(folder / (std::to_string(round) + ".h5"), "x", std::vector(9000, 1), {.filters = {lz4()}});
  };
  run_together(rounds, {overwrite, overwrite, read_rows, read_rows, append, append, churn, browse, other_file,
                        [&](int) { file.flush(); }});
  file.close();

  const File reopened(path);
  EXPECT_EQ(reopened.dataset("log").shape(), Shape(2 * rounds));
  EXPECT_EQ(reopened.group("kept").size(), rounds / 2U);
  EXPECT_EQ(reopened.group("scratch").size(), 0U);
}

TEST_F(ThreadsTest, ReadersShareChunksAndOpensOfOneFile) {
  Array<int> data({64, 20'000});
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = static_cast<int>(i / 20'000);
  save(path, "rows", data, {.chunks = {2, 10'000}, .filters = {lz4()}});
  set_default_cache({.size = 1'000'000});
  const auto scan = [&](int round) {
    const Dataset rows = File(path).dataset("rows");
    for (int row = round; row < 64; ++row) ASSERT_EQ(rows.read<int>({row})[19'999], row);
  };
  run_together(8, {scan, scan, scan, scan});
}

TEST_F(ThreadsTest, ACloseWaitsForCallsUnderWayAndEndsLaterOnes) {
  const File file(path, Mode::create);
  const Dataset dataset = file.write("ones", std::vector(100'000, 1), {.filters = {lz4()}});
  std::atomic<int> reads = 0;
  const std::jthread reader([&] {
    EXPECT_FAILURE(closed, "closed", [&] {
      for (; dataset.read<int>()[99'999] == 1; reads.notify_one()) ++reads;
    }());
  });
  reads.wait(0);
  file.close();
}

TEST_F(ThreadsTest, AForkedChildReadsPendingWritesAndCommitsNone) {
  auto file = std::make_optional<File>(path, Mode::create);
  file->write("flushed", 1);
  file->flush();
  const auto flushed_size = std::filesystem::file_size(path);
  file->write("pending", std::vector(5000, 2), {.chunks = {100}, .filters = {deflate()}});

  const pid_t child = fork();
  if (child == 0) {
    const bool reads = file->read<int>("pending")[4999] == 2;
    const bool refuses = fails(Errc::read_only, "fork", [&] { file->write("child", 3); });
    file.reset();
    _exit(reads && refuses ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(std::filesystem::file_size(path), flushed_size);
  file.reset();
  EXPECT_EQ(load<int>(path, "pending")[4999], 2);
}

TEST_F(ThreadsTest, AChildReadsWhateverOtherThreadsWereDoingAtTheFork) {
  constexpr int count = 200;
  {
    const File file(path, Mode::create);
    for (int i = 0; i < count; ++i) file.write(std::to_string(i), std::vector(500, i), {.filters = {deflate()}});
  }
  const File file(path);
  const auto reads_all = [&] {
    int right = 0;
    for (int i = 0; i < count; ++i) right += file.read<int>(std::to_string(i))[499] == i ? 1 : 0;
    return right == count;
  };
  const std::jthread reader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(reads_all());
  });
  for (int round = 0; round < 30; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(reads_all() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}

}  // namespace
}  // namespace pentad
