#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "pentad/netcdf.hpp"
#include "pentad/netcdf/copy.hpp"
#include "support/temporary_folder.hpp"

namespace pentad::netcdf {
namespace {

using Model = InTemporaryFolder;
using Classic = InTemporaryFolder;
using Numbers = std::vector<int>;

constexpr int int_fill = -2147483647;

/// `series` has two records of three, and `lagging` only the first.
void populate(const File& file) {
  const int time = file.define_dimension("time", unlimited);
  const int x = file.define_dimension("x", 3);
  const Variable series = file.define_variable("series", TypeId::int16, {time, x});
  const Variable lagging = file.define_variable("lagging", TypeId::int32, {time});
  series.attributes().set("units", "m");
  series.write(Numbers{1, 2, 3}, {0});
  series.write(Numbers{4, 5, 6}, {1});
  lagging.write(Numbers{7});
}

void expect_populated(const File& file) {
  EXPECT_EQ(file.variable("series").shape(), Shape(2, 3));
  EXPECT_EQ(file.variable("series").read_as<Numbers>({all, {0, 3, 2}}), (Numbers{1, 3, 4, 6}));
  EXPECT_EQ(file.variable("series").attributes().at("units").value.text(), "m");
  EXPECT_EQ(file.variable("lagging").read_as<Numbers>(), (Numbers{7, int_fill}));
}

TEST_F(Model, EveryFormatHoldsTheSameAndConvertsToNetcdf4) {
  for (const Format format : {Format::cdf1, Format::cdf2, Format::cdf5, Format::netcdf4, Format::netcdf4_classic}) {
    const File made(path, Mode::overwrite, {format});
    populate(made);
    EXPECT_THROW(made.variable("series").write(Numbers{0, 0, 1 << 20}, {0}), pentad::Error);
    expect_populated(made);
    made.close();
    const File opened(path);
    EXPECT_EQ(opened.format(), format);
    expect_populated(opened);
    if (is_hdf5(format)) continue;
    const File copy = File::in_memory();
    copy_part(opened, {}, copy);
    const Buffer image = copy.close();
    expect_populated(File::from_memory(image));
  }
}

TEST_F(Classic, CountsRecordsOnlyOnceTheyAreWhole) {
  const File writer(path, Mode::create, {Format::cdf2});
  populate(writer);
  writer.flush();
  writer.variable("series").write(Numbers{8, 8, 8}, {2});
  const File reader(path);
  expect_populated(reader);
  writer.flush();
  reader.flush();
  EXPECT_EQ(reader.variable("lagging").read_as<Numbers>(), (Numbers{7, int_fill, int_fill}));
}

TEST_F(Classic, MovesDataOnlyInACopyOfTheFile) {
  populate(File(path, Mode::create, {Format::cdf1}));
  const auto permissions =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write | std::filesystem::perms::others_read;
  std::filesystem::permissions(path, permissions);
  const File earlier(path);
  const File editor(path, Mode::edit);
  editor.define_variable("added", TypeId::int32, {0, 1});
  editor.close();
  expect_populated(earlier);
  expect_populated(File(path));
  EXPECT_EQ(File(path).variable("added").read_as<Numbers>(), Numbers(6, int_fill));
  EXPECT_EQ(std::filesystem::status(path).permissions(), permissions);
}

// libnetcdf takes the member, and then fails to close the file.
TEST_F(Model, AnEnumerationRefusesASecondNameForAValue) {
  const File file(path, Mode::create);
  const TypeId colour = file.define_enumeration("colour", TypeId::int32);
  const int value = 1;
  file.add_member(colour, "grey", &value);
  EXPECT_THROW(file.add_member(colour, "gray", &value), pentad::Error);
  file.close();
}

TEST_F(Classic, DamageIsAnErrorAndNeverACrash) {
  const File made = File::in_memory({}, {Format::cdf5});
  populate(made);
  const Buffer image = made.close();
  int refused = 0;
  for (std::size_t place = 0; place < image.size(); ++place) {
    for (const std::byte flip : {std::byte{0x01}, std::byte{0xff}}) {
      Buffer damaged = Buffer::copy_of(image);
      damaged.data()[place] ^= flip;
      try {
        const File file = File::from_memory(damaged);
        for (int id = 0; id < file.variable_count(); ++id) file.variable(id).read_values();
      } catch (const pentad::Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 200);
}

}  // namespace
}  // namespace pentad::netcdf
