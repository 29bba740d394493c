// Writes a compressed array, then reads it back whole and in part. Usage: quick_start [FILE]

#include <algorithm>
#include <cmath>
#include <iostream>
#include <pentad/pentad.hpp>
#include <string>

int main(int argc, char** argv) try {
  const std::string path = argc > 1 ? argv[1] : "quick_start.h5";

  pentad::Array<float> temperature({365, 1000});
  for (int day = 0; day < 365; ++day) {
    for (int station = 0; station < 1000; ++station) {
      temperature(day, station) = std::round(283 - 12 * std::cos(day / 58.0F) + station / 100.0F);
    }
  }

  const pentad::File file(path, pentad::Mode::overwrite);
  file.write("weather/temperature", temperature, {.filters = {pentad::shuffle(), pentad::deflate(4)}})
      .set_attribute("units", "K");
  file.close();

  const pentad::Dataset stored = pentad::File(path).dataset("weather/temperature");
  const pentad::Array<float> year = stored.read<float>();
  std::cout << "Wrote " << to_string(year.shape()) << " floats to " << path << " in " << stored.stored_size()
            << " bytes.\n";

  std::cout << "The first week at station 500:";
  for (const float value : stored.read<float>({{0, 7}, 500})) std::cout << ' ' << value;
  std::cout << ' ' << stored.attribute("units").read_as<std::string>() << '\n';

  return std::ranges::equal(year, temperature) ? 0 : 1;
} catch (const pentad::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
