// The real-use set, and the rows that make and check its files.

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "job.hpp"

namespace bench {
namespace {

const std::vector<Filter> shuffled_deflate = {{shuffle}, {deflate, {4}}};

struct Arrays {
  Layout satellite{Type::i16, {5424, 5424}, {226, 226}, {{deflate, {1}}}};
  Layout climate{Type::f32, {2920, 143, 144}, {1, 143, 144}, shuffled_deflate, true};
  Layout planes{Type::f64, {364, 245, 109}, {122, 82, 37}, shuffled_deflate};
  Layout cube{Type::f64, {200, 512, 512}, {20, 10, 10}, {{deflate, {6}}}};
  Layout line{Type::f64, {10'000'000}};
  Layout loader{Type::u8, {2400, 3, 224, 224}, {12, 3, 224, 224}, {{lzf}}};
  Layout detector{Type::u16, {50, 2167, 2070}, {1, 2167, 2070}, {{bitshuffle, {0, 2}}}, true};
  Layout events{Type::event, {1'000'000}, {10'000}, {}, true};
  Layout strings{Type::text, {1'000'000}, {16'384}, {{deflate, {4}}}};
  Layout modules{Type::u32, {100, 16, 512, 128}};
};

constexpr std::size_t group_size = 200'000;
constexpr std::size_t edited_datasets = 1000;

std::vector<Pick> layers(const Layout& layout) {
  Extents layer = layout.shape;
  layer[0] = 1;
  return tiles(layout.shape, layer);
}

Work write_all(const Layout& layout) { return writing({.layout = layout, .picks = {whole(layout.shape)}}); }
Work read_all(const Layout& layout) { return reading(layout.type, {whole(layout.shape)}); }

/// One index in each hundred.
Work read_indices(const Layout& layout, bool as_blocks) {
  Random random(1);
  Pick pick{.as_blocks = as_blocks};
  for (std::uint64_t first = 0; first < layout.shape[0]; first += 100) pick.points.push_back(first + random.below(100));
  return reading(layout.type, {pick});
}

/// One epoch in shuffled order, in which two workers take alternate batches of 12 and read them image by image.
Work load_images(const Layout& layout, bool forks) {
  std::vector<Pick> images = layers(layout);
  Random random(1);
  for (std::size_t left = images.size(); left > 1; --left) std::swap(images[left - 1], images[random.below(left)]);
  return [type = layout.type, images = std::move(images), forks](Job& job) {
    const Dataset dataset = job.open().open("data");
    const auto work = [&](std::size_t worker) {
      for (std::size_t first = 12 * worker; first < images.size(); first += 24) {
        job.read(dataset, type, std::span(images).subspan(first, 12));
      }
    };
    if (!forks) {
      const std::jthread other(work, 1);
      return work(0);
    }
    for (const std::size_t worker : {0, 1}) {
      if (fork() != 0) continue;
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      work(worker);
      _exit(0);
    }
    for (int status = 0; wait(&status) > 0;) {
      if (status != 0) throw std::runtime_error("a worker failed");
    }
  };
}

std::string long_name(std::size_t number) {
  const std::string digits = std::to_string(1'000'000 + number);
  return std::string(240 - digits.size(), 'n') + digits;
}

void create_group(Job& job) {
  const File file = job.open(File::Mode::create);
  const Layout layout{Type::i64, {1}};
  const Pick pick = whole(layout.shape);
  for (std::uint64_t number = 0; number < group_size; ++number) {
    file.create(long_name(number), layout).write(layout.type, &number, pick);
  }
}

void open_members(Job& job) {
  const File file = job.open();
  const Pick pick = whole({1});
  Random random(1);
  for (int i = 0; i < 10'000; ++i) job.read(file.open(long_name(random.below(group_size))), Type::i64, {&pick, 1});
}

Work write_words(const Layout& layout) {
  return [layout, words = make_words(layout.shape[0])](Job& job) {
    job.open(File::Mode::create).create("data", layout).write_text(words, whole(layout.shape));
  };
}

Work read_words(std::vector<Pick> picks) {
  return [picks = std::move(picks)](Job& job) {
    const Dataset dataset = job.open().open("data");
    for (const Pick& pick : picks) dataset.read_text(pick, [&](std::string_view word) { job.take(word); });
  };
}

void write_modules(Job& job, const Layout& layout) {
  Layout module{layout.type, layout.shape};
  module.shape[1] = 1;
  module.chunks = module.shape;
  module.chunks[0] = 1;
  const std::vector<std::byte> values = make_values(layout.type, layout.shape, Look::counts);
  std::vector<Source> sources;
  for (const Pick& pick : tiles(layout.shape, module.shape)) {
    const std::byte* own = &values[sources.size() * product(module.shape) * size_of(layout.type)];
    const Source& source = sources.emplace_back(Source{"module" + std::to_string(sources.size()) + ".h5", pick});
    job.open(File::Mode::create, source.file).create("data", module).write(layout.type, own, whole(module.shape));
  }
  job.open(File::Mode::create).create_virtual("data", layout, sources);
}

std::string short_name(std::size_t number) { return std::to_string(number).insert(0, 1, 'd'); }

void write_for_editing(Job& job) {
  const Layout layout{Type::f64, {12'500}};
  const std::vector<std::byte> values = make_values(layout.type, layout.shape, Look::field);
  const File file = job.open(File::Mode::create);
  for (std::size_t number = 0; number < edited_datasets; ++number) {
    file.create(short_name(number), layout).write(layout.type, values.data(), whole(layout.shape));
  }
}

void edit(Job& job) {
  job.copy_for_editing();
  job.start_clock();
  for (std::size_t number = 0; number < edited_datasets; ++number) {
    job.open(File::Mode::edit, "edited.h5").add_attribute(short_name(number), "note", static_cast<double>(number));
  }
}

void read_edits(Job& job) {
  const File file = job.open(File::Mode::read, "edited.h5");
  for (std::size_t number = 0; number < edited_datasets; ++number) {
    job.take(std::to_string(file.attribute(short_name(number), "note")));
  }
}

}  // namespace

Work real_use_row(const std::string& name) {
  const Arrays data;
  const auto by_layer = [](const Layout& layout) { return writing({.layout = layout, .picks = layers(layout)}); };
  const std::map<std::string, std::function<Work()>> rows = {
      {"satellite-write", [&] { return write_all(data.satellite); }},
      {"satellite-all", [&] { return reading(Type::f32, {whole(data.satellite.shape)}); }},
      {"satellite-windows", [&] { return reading(Type::i16, windows(data.satellite.shape, {256, 256}, 500)); }},
      {"climate-write", [&] { return by_layer(data.climate); }},
      {"climate-all", [&] { return read_all(data.climate); }},
      {"climate-series", [&] { return reading(Type::f32, windows(data.climate.shape, {2920, 1, 1}, 10)); }},
      {"planes-write", [&] { return by_layer(data.planes); }},
      {"planes-all", [&] { return reading(Type::f64, layers(data.planes)); }},
      {"cube-write", [&] { return write_all(data.cube); }},
      {"cube-stride", [&] { return reading(Type::f64, {{{0, 0, 0}, {100, 256, 256}, {2, 2, 2}}}); }},
      {"line-write", [&] { return write_all(data.line); }},
      {"line-points", [&] { return read_indices(data.line, false); }},
      {"line-blocks", [&] { return read_indices(data.line, true); }},
      {"loader-write", [&] { return write_all(data.loader); }},
      {"loader-threads", [&] { return load_images(data.loader, false); }},
      {"loader-forks", [&] { return load_images(data.loader, true); }},
      {"detector-write", [&] { return writing({data.detector, Look::counts, layers(data.detector), {}, true}); }},
      {"detector-all", [&] { return reading(Type::u16, layers(data.detector)); }},
      {"group-write", [&] { return create_group; }},
      {"group-list", [&] { return [](Job& job) { job.open().list([&](std::string_view one) { job.take(one); }); }; }},
      {"group-open", [&] { return open_members; }},
      {"events-write", [&] { return by_layer(data.events); }},
      {"events-member", [&] { return reading(Type::event_time, {whole(data.events.shape)}); }},
      {"events-all", [&] { return read_all(data.events); }},
      {"strings-write", [&] { return write_words(data.strings); }},
      {"strings-all", [&] { return read_words({whole(data.strings.shape)}); }},
      {"strings-random", [&] { return read_words(windows(data.strings.shape, {1}, 10'000)); }},
      {"virtual-write", [&] { return [layout = data.modules](Job& job) { write_modules(job, layout); }; }},
      {"virtual-frames", [&] { return reading(Type::u32, {whole({50, 16, 512, 128})}); }},
      {"edit-write", [&] { return write_for_editing; }},
      {"edit", [&] { return edit; }},
      {"edit-all", [&] { return read_edits; }},
  };
  const auto found = rows.find(name);
  return found != rows.end() ? found->second() : nullptr;
}

}  // namespace bench
