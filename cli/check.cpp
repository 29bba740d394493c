#include "check.hpp"

#include <algorithm>

#include "escape.hpp"
#include "failure.hpp"
#include "output.hpp"
#include "pentad/check.hpp"

namespace pentad::cli {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string verdict(const CheckReport& report) {
  const auto count = [&](Finding::Kind kind) {
    return static_cast<std::uint64_t>(std::ranges::count(report.findings, kind, &Finding::kind));
  };
  if (!report.is_sound()) return fmt::format("damaged ({})", counted(count(Finding::Kind::damage), "fault"));
  const std::string sizes = fmt::format("{}, {}", counted(report.objects, "object"), counted(report.chunks, "chunk"));
  // What was not verified may use some of the space that seems leaked.
  if (count(Finding::Kind::unverified) > 0) return fmt::format("sound as far as it was verified ({})", sizes);
  return fmt::format("sound ({}, {} leaked)", sizes, counted(report.leaked_bytes, "byte"));
}

/// Appends the lines about one file, and returns whether it is sound.
bool check_file(const std::string& file, std::string& out) {
  const auto add_line = [&](std::string_view line) {
    append_visible(out, line);
    out += '\n';
  };
  try {
    const CheckReport report = pentad::check(std::filesystem::path(file));
    for (const Finding& finding : report.findings) add_line(fmt::format("{}: {}", file, to_string(finding)));
    add_line(fmt::format("{}: {}", file, verdict(report)));
    return report.is_sound();
  } catch (const Error& error) {
    add_line(error.what());
    return false;
  }
}

}  // namespace

void check(const CheckOptions& options) {
  Output output;
  bool has_reader = true;
  std::size_t failures = 0;
  for (const std::string& file : options.files) {
    if (!check_file(file, output.text())) ++failures;
    // The exit status must speak for all the files, even if nobody reads the lines.
    try {
      if (has_reader) output.flush();
    } catch (const ClosedPipe&) {
      has_reader = false;
    }
    output.text().clear();
  }
  if (failures != 0) {
    fail(Errc::corrupt, "{} of {} failed the check", failures, counted(options.files.size(), "file"));
  }
}

}  // namespace pentad::cli
