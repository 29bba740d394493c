#include <thread>

#include "api/with_files.hpp"
#include "pentad/scales.hpp"

namespace pentad {
namespace {

using References = WithFiles;
using Scales = WithFiles;

TEST_F(References, LeadToObjectsRegionsAndAttributesInAnyFile) {
  const File other = create("other.h5");
  const Dataset far = other.write("far", ramp({3}, 50));
  const File file = create("a.h5");
  const Dataset data = file.write("data", ramp({4, 5}));
  data.set_attribute("unit", "m");
  const std::vector<Reference> written{data.reference(),
                                       data.reference({2, {1, 5, 2}}),
                                       data.attribute("unit").reference(),
                                       far.reference({{1, 3}}).in_file("other.h5"),
                                       data.reference(Selection{all, 0}.along(0, {3, 1})),
                                       {}};
  file.write("all", written, {.type = Datatype::reference()});
  file.close();
  other.close();

  const File again(path_of("a.h5"));
  const Array<Reference> read = again.read<Reference>("all");
  const auto elements = [&](const Reference& to) { return numbers(again.follow(to).as_dataset(), *to.region); };
  EXPECT_EQ(again.follow(read[0]), again.object("data"));
  EXPECT_EQ(elements(read[1]), (Numbers{11, 13}));
  EXPECT_EQ(again.follow(read[2]).attribute(read[2].attribute).read_as<std::string>(), "m");
  EXPECT_EQ(elements(read[3]), (Numbers{51, 52}));
  EXPECT_EQ(elements(read[4]), (Numbers{15, 5}));
  EXPECT_FALSE(read[5]);
}

TEST_F(References, NameTheTypeThatWouldHoldThem) {
  const File file = create("a.h5");
  const Dataset data = file.write("data", ramp({4}));
  data.set_attribute("unit", "m");
  EXPECT_FAILURE(type_mismatch, "Datatype::region_reference()", file.write("r", data.reference({1})));
  EXPECT_FAILURE(type_mismatch, "Datatype::reference()", file.write("r", data.attribute("unit").reference()));
  EXPECT_FAILURE(type_mismatch, "Datatype::reference()", file.set_attribute("r", data.reference().in_file("b.h5")));
  EXPECT_FAILURE(out_of_range, "outside", data.reference({4}));
  EXPECT_FALSE(file.contains("r"));
}

TEST_F(References, AreRefusedByOtherFiles) {
  Reference kept;
  const File other = create("other.h5");
  {
    const File file = create("a.h5");
    const Dataset data = file.write("data", ramp({4}));
    data.set_attribute("unit", "m");
    file.set_attribute("r", kept = data.reference());
    for (const Reference& foreign :
         {kept, data.reference({1}), data.attribute("unit").reference(), file.attribute("r").read_as<Reference>()}) {
      EXPECT_FAILURE(invalid_argument, "another file", other.write("r", foreign, {.type = Datatype::reference()}));
      EXPECT_FAILURE(invalid_argument, "another file", other.follow(foreign));
    }
  }
  const File again(path_of("a.h5"), Mode::edit);
  again.set_attribute("later", kept);
  EXPECT_EQ(again.follow(kept), again.object("data"));
}

TEST_F(References, KeepHugeRegularRegionsSymbolic) {
  const File file = create("a.h5");
  const std::uint64_t length = std::uint64_t{1} << 50;
  const Dataset data = file.create_dataset<char>("data", {length}, {.chunks = {1024}});
  file.set_attribute("r", data.reference({{0, length, 2}}), Datatype::region_reference());
  EXPECT_EQ(file.attribute("r").read_as<Reference>().region->shape_in({length}), Shape(length / 2));
}

TEST_F(Scales, AttachAndDetach) {
  const File file = create("a.h5");
  const Dataset data = file.write("data", ramp({2, 3}));
  const Dataset x = file.write("x", ramp({3}));
  make_scale(x, "east");
  attach_scale(data, 1, x);
  attach_scale(data, 1, x);
  set_axis_label(data, 1, "x");
  EXPECT_EQ(scale_name(x), "east");
  EXPECT_EQ(scales_of(data, 1), std::vector{x});
  EXPECT_TRUE(scales_of(data, 0).empty());
  EXPECT_EQ(users_of(x).size(), 1);
  EXPECT_EQ(axis_label(data, 0) + axis_label(data, 1), "x");

  EXPECT_FAILURE(out_of_range, "no axis 2", attach_scale(data, 2, x));
  EXPECT_FAILURE(invalid_argument, "cannot have dimension scales", attach_scale(x, 0, data));
  EXPECT_FAILURE(invalid_argument, "cannot be one", make_scale(data));
  EXPECT_FAILURE(invalid_argument, "another file", attach_scale(data, 0, create("b.h5").write("y", ramp({2}))));
  EXPECT_FAILURE(not_found, "not attached", detach_scale(data, 0, x));
  detach_scale(data, 1, x);
  EXPECT_FALSE(data.has_attribute("DIMENSION_LIST") || x.has_attribute("REFERENCE_LIST"));
}

TEST_F(Scales, LeaveOutRemovedUsers) {
  const File file = create("a.h5");
  const Dataset x = file.write("x", ramp({3}));
  for (const char* name : {"gone", "kept"}) attach_scale(file.write(name, ramp({3})), 0, x);
  file.flush();
  file.remove("gone");
  file.flush();
  ASSERT_EQ(users_of(x).size(), 1);
  EXPECT_EQ(users_of(x)[0].dataset, file.dataset("kept"));
}

TEST_F(Scales, TakeManyUsersFromTwoThreadsInLinearSpace) {
  constexpr int count = 2000;
  const File file = create("a.h5");
  const Dataset x = file.write("x", ramp({3}));
  const auto attach_every_other = [&](int first) {
    for (int i = first; i < count; i += 2) attach_scale(file.create_dataset<int>(std::to_string(i), {3}), 0, x);
  };
  std::thread second(attach_every_other, 1);
  attach_every_other(0);
  second.join();
  EXPECT_EQ(users_of(x).size(), count);
  file.close();
  EXPECT_LT(std::filesystem::file_size(path_of("a.h5")), count * 600);
}

}  // namespace
}  // namespace pentad
