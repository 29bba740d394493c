#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "filters/support.hpp"

namespace pentad::test {
namespace {

/// Inverts each byte. Its first parameter makes it fail, or call libhdf5 for something that has no stand-in.
constexpr std::string_view plugin_source = R"(
#include <stddef.h>
void* H5allocate_memory(size_t, _Bool);
int H5free_memory(void*), H5Epush1(const char*), H5Tget_size(long);
extern long H5E_PLINE_g;

static size_t run(unsigned flags, size_t count, const unsigned* values, size_t size, size_t* capacity, void** data) {
  if (values[0] == 1) return H5Epush1("refused"), 0;
  if (values[0] == 2) return H5free_memory(*data), H5Tget_size(TYPE);
  char* result = H5allocate_memory(size, 0);
  for (size_t i = 0; i < size; ++i) result[i] = ~((char*)*data)[i];
  H5free_memory(*data);
  *data = result;
  return *capacity = size;
}

static const struct { int version, id, encodes, decodes; const void *name, *can_apply, *set_local, *run; } filter =
    {1, ID, 1, 1, "invert; see the manual", 0, SET_LOCAL, run};
int H5PLget_plugin_type(void) { return 0; }
const void* H5PLget_plugin_info(void) { return &filter; }
)";

/// Plugins load once, so they are in place before any test runs.
class PluginFolder : public testing::Environment {
  void SetUp() override {
    folder_ = std::filesystem::temp_directory_path() / "pentad-plugins-XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    std::ofstream(folder_ + "/plugin.c") << plugin_source;
    build("libplain.so", "-DID=500 -DSET_LOCAL=0 -DTYPE=0");
    build("liblocal.so", "-DID=501 -DSET_LOCAL=run -DTYPE=0");
    build("libvariable.so", "-DID=502 -DSET_LOCAL=0 -DTYPE=H5E_PLINE_g");
    setenv("HDF5_PLUGIN_PATH", (folder_ + "/absent::" + folder_).c_str(), 1);
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  void build(const std::string& name, const std::string& options) const {
    const std::string command =
        "cd '" + folder_ + "' && cc -shared -fPIC -Wl,-z,lazy plugin.c " + options + " -o " + name;
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): it runs the compiler.
  }

  std::string folder_;
};

// The child of a death test only inherits the folder.
const testing::Environment* const plugin_folder =
    std::getenv("HDF5_PLUGIN_PRELOAD") == nullptr ? testing::AddGlobalTestEnvironment(new PluginFolder) : nullptr;

const Data chunk = {std::byte{0x0f}, std::byte{0x00}};
const Data inverted = {std::byte{0xf0}, std::byte{0xff}};

Data decoded_by(std::uint16_t id, std::uint32_t mode) {
  return decoded(Pipeline({Filter{.id = id, .parameters = {mode}}}), inverted, chunk.size());
}

TEST(Plugins, EncodeAndDecode) {
  const Pipeline pipeline = configured({{.id = 500, .parameters = {0}}}, Datatype(), 2);
  EXPECT_EQ(to_string(pipeline.filters()[0]), "invert(0)");
  EXPECT_EQ(bytes_of(pipeline.encode(chunk).bytes), inverted);
  EXPECT_EQ(decoded_by(500, 0), chunk);
}

TEST(Plugins, ReportFailureWithoutLibhdf5) {
  EXPECT_TRUE(fails(Errc::corrupt, "filter 500: the plugin could not decode", [] { decoded_by(500, 1); }));
}

TEST(Plugins, SurviveACallToLibhdf5) {
  EXPECT_TRUE(fails(Errc::unsupported, "H5Tget_size", [] { decoded_by(500, 2); }));
  EXPECT_EQ(decoded_by(500, 0), chunk);
}

TEST(Plugins, ThatCompleteParametersServeOnlyExistingDatasets) {
  EXPECT_EQ(decoded_by(501, 0), chunk);
  EXPECT_TRUE(fails(Errc::unsupported, "needs libhdf5 to set up", [] { configured({{.id = 501}}, Datatype(), 2); }));
}

TEST(Plugins, SayWhyOneDidNotLoad) {
  EXPECT_TRUE(fails(Errc::missing_filter, "libvariable.so: undefined symbol: H5E_PLINE_g", [] { decoded_by(502, 0); }));
}

TEST(Plugins, CanBeTurnedOff) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("HDF5_PLUGIN_PRELOAD", "::", 1);
  EXPECT_EXIT(std::_Exit(fails(Errc::missing_filter, "turns plugins off", [] { decoded_by(500, 0); }) ? 0 : 1),
              testing::ExitedWithCode(0), "");
  unsetenv("HDF5_PLUGIN_PRELOAD");
}

}  // namespace
}  // namespace pentad::test
