// Pentad's side of test_live.py: live write|follow|edit PATH ROWS. Row i of each dataset holds i + 1.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "pentad/pentad.hpp"

namespace pentad {
namespace {

constexpr std::size_t columns = 10;

/// Tells the test that the file is open, and waits for its word.
void meet() {
  std::puts("ready");
  std::fflush(stdout);
  std::getchar();
}

void write(const std::string& path, std::size_t rows) {
  const File file(path, Mode::create, {.format = Format::v1_10});
  file.create_dataset<int>("plain", {0, columns}, {.max_shape = {unlimited, columns}, .chunks = {3, 4}});
  file.create_dataset<int>("packed", {0, columns},
                           {.max_shape = {unlimited, unlimited}, .chunks = {3, 4}, .filters = {deflate()}});
  file.go_live();
  meet();
  for (std::size_t row = 0; row < rows; ++row) {
    for (const char* name : {"plain", "packed"}) file.dataset(name).append(std::vector(columns, row + 1));
    file.flush();
  }
  meet();
  file.close();
}

void follow(const std::string& path, std::size_t rows) {
  const File file(path);
  if (!file.is_live()) throw std::runtime_error("the file is not live");
  std::vector datasets{file.dataset("plain"), file.dataset("packed")};
  meet();
  for (std::size_t complete = 0; complete < datasets.size();) {
    complete = 0;
    for (Dataset& dataset : datasets) {
      dataset.refresh();
      const std::size_t seen = dataset.shape()[0];
      // libhdf5's writer may show a new row before it has filled it.
      const std::size_t first = seen - std::min<std::size_t>(seen, 20);
      const Array<std::size_t> values = dataset.read<std::size_t>({{first, seen}});
      for (std::size_t i = 0; i + columns < values.size(); ++i) {
        if (values[i] != first + i / columns + 1) throw std::runtime_error("a wrong value in " + dataset.path());
      }
      complete += seen == rows && values[values.size() - 1] == rows ? 1 : 0;
    }
  }
}

}  // namespace
}  // namespace pentad

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, argv + argc);
  const std::string& path = arguments.at(2);
  const std::size_t rows = std::stoul(arguments.at(3));
  if (arguments[1] == "write") pentad::write(path, rows);
  if (arguments[1] == "follow") pentad::follow(path, rows);
  if (arguments[1] == "edit") pentad::save(path, "added", rows);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
