#include <gtest/gtest.h>
#include <malloc.h>
#include <netcdf.h>

#include <array>
#include <numeric>
#include <thread>
#include <vector>

#include "pentad/cache.hpp"
#include "support/temporary_folder.hpp"

#define OK(call) ASSERT_EQ(call, NC_NOERR)

namespace pentad {
namespace {

using CInterface = InTemporaryFolder;

constexpr std::size_t rows = 16;
constexpr std::size_t columns = 512;
constexpr std::size_t chunk_bytes = rows * columns * sizeof(int);

/// One variable that counts up from `first`, in one compressed chunk if the format has chunks.
void make_file(const std::string& path, int mode, int first = 0) {
  int ncid = 0;
  int varid = 0;
  std::array<int, 2> dimids{};
  OK(nc_create(path.c_str(), mode, &ncid));
  OK(nc_def_dim(ncid, "row", rows, dimids.data()));
  OK(nc_def_dim(ncid, "column", columns, &dimids[1]));
  OK(nc_def_var(ncid, "counts", NC_INT, 2, dimids.data(), &varid));
  if (mode == NC_NETCDF4) {
    OK(nc_def_var_deflate(ncid, varid, 1, 1, 1));
  }
  OK(nc_put_att_int(ncid, varid, "first", NC_INT, 1, &first));
  OK(nc_enddef(ncid));
  std::vector<int> values(rows * columns);
  std::iota(values.begin(), values.end(), first);
  OK(nc_put_var_int(ncid, varid, values.data()));
  OK(nc_close(ncid));
}

void read_rows(int ncid) {
  int first = -1;
  OK(nc_get_att_int(ncid, 0, "first", &first));
  for (std::size_t row = 0; row < rows; ++row) {
    const std::array<std::size_t, 2> start{row, 0};
    const std::array<std::size_t, 2> count{1, columns};
    std::vector<double> values(columns);
    OK(nc_get_vara_double(ncid, 0, start.data(), count.data(), values.data()));
    ASSERT_EQ(values.back(), static_cast<double>(first + (row + 1) * columns - 1));
  }
}

std::uint64_t bytes_decoded_by_rows(int ncid) {
  const std::uint64_t before = cache_counters().decoded_bytes;
  read_rows(ncid);
  return cache_counters().decoded_bytes - before;
}

TEST_F(CInterface, ThreadsShareOneFileWhileTheyUseTheirOwn) {
  for (const int mode : {NC_NETCDF4, NC_64BIT_OFFSET}) {
    const std::string common = folder / "common.nc";
    make_file(common, mode);
    int shared = 0;
    OK(nc_open(common.c_str(), NC_NOWRITE, &shared));
    const auto work = [&](int thread) {
      const std::string own = folder / ("own" + std::to_string(thread));
      for (int round = 0; round < 10; ++round) {
        read_rows(shared);
        make_file(own, mode, 100 * thread + round);
        for (const std::string& name : {own, common}) {
          int ncid = 0;
          OK(nc_open(name.c_str(), NC_NOWRITE, &ncid));
          read_rows(ncid);
          OK(nc_close(ncid));
        }
      }
    };
    std::vector<std::jthread> threads(4);
    for (int thread = 0; std::jthread& each : threads) each = std::jthread(work, thread++);
    threads.clear();
    OK(nc_close(shared));
  }
}

TEST_F(CInterface, OpeningAndClosingLeavesMemoryFlat) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer has replaced malloc";
#endif
  for (const int mode : {NC_NETCDF4, NC_64BIT_OFFSET}) {
    make_file(path, mode);
    std::size_t settled = 0;
    for (int round = 0; round < 100'000; ++round) {
      if (round == 100) settled = mallinfo2().uordblks;
      int ncid = 0;
      int first = 0;
      OK(nc_open(path.c_str(), NC_NOWRITE, &ncid));
      OK(nc_get_att_int(ncid, 0, "first", &first));
      OK(nc_close(ncid));
    }
    EXPECT_LE(mallinfo2().uordblks, settled + 16'384);
  }
}

TEST_F(CInterface, CacheSettingsReachTheEngine) {
  make_file(path, NC_NETCDF4);
  int ncid = 0;
  OK(nc_open(path.c_str(), NC_WRITE, &ncid));
  EXPECT_EQ(nc_set_chunk_cache(0, 1, 1.5F), NC_EINVAL);
  EXPECT_EQ(nc_set_var_chunk_cache(ncid, 0, 0, 1, -0.5F), NC_EINVAL);
  OK(nc_set_chunk_cache(0, 7, 0.5F));
  EXPECT_EQ(bytes_decoded_by_rows(ncid), chunk_bytes) << "the setting is for files that are opened later";

  const std::array<std::size_t, 2> corner{};
  int value = 77;
  OK(nc_put_var1_int(ncid, 0, corner.data(), &value));
  OK(nc_set_var_chunk_cache(ncid, 0, 0, 1, 1));
  EXPECT_EQ(bytes_decoded_by_rows(ncid), rows * chunk_bytes);
  OK(nc_close(ncid));

  OK(nc_open(path.c_str(), NC_NOWRITE, &ncid));
  std::size_t slots = 0;
  OK(nc_get_var_chunk_cache(ncid, 0, nullptr, &slots, nullptr));
  EXPECT_EQ(slots, 7U);
  EXPECT_EQ(bytes_decoded_by_rows(ncid), rows * chunk_bytes);
  OK(nc_set_var_chunk_cache(ncid, 0, chunk_bytes * 2, 1, 0));
  EXPECT_EQ(bytes_decoded_by_rows(ncid), chunk_bytes);
  value = 0;
  OK(nc_get_var1_int(ncid, 0, corner.data(), &value));
  EXPECT_EQ(value, 77);
  OK(nc_close(ncid));
  OK(nc_set_chunk_cache(64 << 20, 1000, 0.75F));
}

}  // namespace
}  // namespace pentad
