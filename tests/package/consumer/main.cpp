// A program outside the project. Exits with 0 if data and exceptions both cross the library's boundary.

#include <pentad/pentad.hpp>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  const std::vector<int> squares{0, 1, 4, 9, 16};
  pentad::save(argv[1], "squares", squares, {.filters = {pentad::deflate()}});

  const pentad::File file(argv[1]);
  if (file.dataset("squares").read_as<std::vector<int>>() != squares) return 2;
  try {
    file.dataset("cubes");
  } catch (const pentad::Error& error) {
    return error.code() == pentad::Errc::not_found ? 0 : 3;
  }
  return 4;
}
