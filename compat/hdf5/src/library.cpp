#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "abi.hpp"
#include "base/process.hpp"
#include "places.hpp"

namespace pentad::hdf5 {
namespace {

bool is_of_this_abi(unsigned major, unsigned minor) {
  return major == abi.version[0] && (major > 1 || minor == abi.version[1]);
}

std::array<unsigned, 3> reported_version() {
  std::array<unsigned, 3> asked{};
  std::string_view text = environment("PENTAD_HDF5_VERSION");
  for (unsigned& part : asked) {
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), part);
    if (problem != std::errc()) return abi.version;
    text = {std::min(end + 1, text.end()), text.end()};
  }
  return is_of_this_abi(asked[0], asked[1]) ? asked : abi.version;
}

}  // namespace

extern "C" {

herr_t H5open() { return 0; }

herr_t H5close() {
  return api([] { close_all_files(false); });
}

herr_t H5dont_atexit() {
  return api([] { keep_files_open_at_exit(); });
}

herr_t H5garbage_collect() { return 0; }

herr_t H5set_free_list_limits(int /*regular_total*/, int /*regular_each*/, int /*array_total*/, int /*array_each*/,
                              int /*block_total*/, int /*block_each*/) {
  return 0;
}

herr_t H5get_libversion(unsigned* major, unsigned* minor, unsigned* release) {
  const std::array<unsigned, 3> version = reported_version();
  set_if_wanted(major, version[0]);
  set_if_wanted(minor, version[1]);
  set_if_wanted(release, version[2]);
  return 0;
}

herr_t H5check_version(unsigned major, unsigned minor, unsigned release) {
  return api_keeping_errors({}, [&] {
    if (is_of_this_abi(major, minor)) return;
    fail(Errc::unsupported, "the program was built for HDF5 {}.{}.{}, and this library stands in for {}.{}", major,
         minor, release, abi.version[0], abi.version[1]);
  });
}

herr_t H5is_library_threadsafe(bool* is_threadsafe) {
  return api([&] { given(is_threadsafe) = true; });
}

void* H5allocate_memory(size_t size, bool zeroed) {
  if (size == 0) return nullptr;
  return zeroed ? std::calloc(1, size) : std::malloc(size);
}

void* H5resize_memory(void* memory, size_t size) { return std::realloc(memory, size); }

herr_t H5free_memory(void* memory) {
  std::free(memory);
  return 0;
}

H5I_type_t H5Iget_type(hid_t id) {
  return api([&] { return find_id(id) ? type_of_id(id) : H5I_BADID; });
}

htri_t H5Iis_valid(hid_t id) {
  return api([&] { return find_id(id) != nullptr; });
}

int H5Iget_ref(hid_t id) {
  return api([&] { return add_references(id, 0); });
}

int H5Iinc_ref(hid_t id) {
  return api([&] { return add_references(id, 1); });
}

int H5Idec_ref(hid_t id) {
  return api([&] { return add_references(id, -1); });
}

hid_t H5Iget_file_id(hid_t id) {
  return api([&] { return file_id_of(Place(id).opening()); });
}

ssize_t H5Iget_name(hid_t id, char* name, size_t room) {
  return api([&] { return copy_text(current_path(Place(id).object()), name, room); });
}

}  // extern "C"
}  // namespace pentad::hdf5
