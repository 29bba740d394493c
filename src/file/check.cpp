#include "file/check.hpp"

#include <algorithm>

#include "file/open_file.hpp"
#include "file/survey_objects.hpp"
#include "format/cache_image.hpp"
#include "format/free_space_manager.hpp"

namespace pentad {
namespace {

using Kind = Finding::Kind;
constexpr Survey::ObjectId whole_file = Survey::whole_file;

/// Reading ahead and shared messages multiply the work, but only a damaged file can take it this far.
constexpr std::uint64_t most_work_per_byte = 1024;
constexpr std::uint64_t work_for_any_file = 64 * mib;

void survey_free_space(Survey& survey, Address address) {
  constexpr const char* what = "free-space manager";
  Transaction& file = survey.file().transaction;
  survey.attempt({whole_file, what, address}, [&] {
    const Extent block{address, format::free_space_header_size(file.widths())};
    const format::FreeSpaceHeader manager =
        format::decode_free_space_header({file.read_block(block), file.widths(), what});
    survey.claim(whole_file, block, what);
    if (!manager.list.exists()) return;
    survey.claim(whole_file, {manager.list.address, manager.allocated_list_size}, what);
    for (const Extent free : decode_free_sections({file.read_block(manager.list), file.widths(), what}, manager)) {
      survey.claim(whole_file, free, "recorded free space");
    }
  });
}

void survey_extension(Survey& survey, Address address) {
  FileState& file = survey.file();
  read_extension(file);
  const ObjectHeader extension(file.transaction, address);
  survey_header(survey, whole_file, extension);
  if (const std::optional<Message> image = extension.find(MessageType::cache_image)) {
    constexpr const char* what = "cache image";
    survey.claim(whole_file, format::decode_cache_image_message(extension.cursor(image->body, what)), what);
  }

  // The table may point into the headers of deleted objects.
  if (file.shared_messages.has_table() && !survey.is_check()) throw Survey::Doubt();
  survey.attempt({whole_file, "shared messages", address},
                 [&] { file.shared_messages.for_each_block(survey.claims_of(whole_file)); });

  const format::FileSpaceInfo info = file_space_info(extension);
  // Such files have rules of their own for free space.
  if ((info.persistent || info.page_size != 0) && !survey.is_check()) throw Survey::Doubt();
  for (const Address manager : info.managers) survey_free_space(survey, manager);
}

void walk(Survey& survey) {
  const format::Superblock& superblock = survey.file().transaction.superblock();
  const Survey::Place place{whole_file, "superblock", 0};
  survey.claim(whole_file, {0, superblock.size}, "superblock");
  if (superblock.version >= 3 && superblock.flags != 0) {
    survey.report(Kind::remark, place, "a writer has the file open or was killed, in which case libhdf5 wants h5clear");
  }
  if (superblock.driver_info != no_address) survey.report(Kind::unverified, place, "a driver has split the file");
  if (superblock.extension != no_address) {
    survey.attempt({whole_file, "superblock extension", superblock.extension},
                   [&] { survey_extension(survey, superblock.extension); });
  }
  survey.follow_link(whole_file, {}, superblock.root);
  survey_objects(survey);
  survey.check_link_counts();
}

}  // namespace

CheckReport check_stored(const Storage& storage) {
  const std::uint64_t size = std::min(storage.size(), no_address / most_work_per_byte / 2);
  Survey survey(storage, Survey::Purpose::check, work_for_any_file + most_work_per_byte * size);
  try {
    walk(survey);
  } catch (const Survey::OverBudget&) {
    survey.report(Kind::damage, {whole_file, "file", no_address},
                  "its structures lead to the same space again and again, so the check stopped early");
  }
  survey.check_space();
  return survey.take_report();
}

std::optional<std::vector<Extent>> find_holes(const Storage& storage, std::uint64_t budget) {
  try {
    Survey survey(storage, Survey::Purpose::find_holes, budget);
    walk(survey);
    return survey.check_space();
  } catch (const Survey::OverBudget&) {
    return std::nullopt;
  } catch (const Survey::Doubt&) {
    return std::vector<Extent>();
  } catch (const Error&) {
    return std::vector<Extent>();
  }
}

}  // namespace pentad
