#include "file/survey_objects.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "file/survey_chunks.hpp"
#include "file/survey_names.hpp"
#include "format/external_message.hpp"
#include "format/fill_message.hpp"
#include "format/filter_message.hpp"
#include "format/link_message.hpp"
#include "format/symbol_table.hpp"
#include "format/virtual_sources.hpp"
#include "objects/stored_object.hpp"

namespace pentad {
namespace {

using Kind = Finding::Kind;
using ObjectId = Survey::ObjectId;

/// Readers differ on which of two such messages counts.
constexpr std::array single_messages{
    MessageType::dataspace,    MessageType::link_info,      MessageType::datatype,       MessageType::old_fill_value,
    MessageType::fill_value,   MessageType::external_files, MessageType::layout,         MessageType::filters,
    MessageType::symbol_table, MessageType::attribute_info, MessageType::file_space_info};

constexpr std::uint64_t piece_size = 1 * mib;

/// Its parts are verified one by one, so that damage in one does not hide the others.
class ObjectSurvey {
 public:
  ObjectSurvey(Survey& survey, PointerSurvey& pointers, ChunkSurvey& chunks, ObjectId id)
      : survey_(survey),
        pointers_(pointers),
        chunks_(chunks),
        file_(survey.file()),
        id_(id),
        header_(file_.transaction, survey.address_of(id)) {}

  void run() {
    survey_header(survey_, id_, header_);
    survey_.set_link_count(id_, header_.prefix().link_count);
    survey_attributes(survey_, pointers_, id_, header_);
    survey_links(survey_, id_, header_);
    if (const std::optional<Message> info = header_.find(MessageType::group_info)) {
      format::decode_group_info(header_.cursor(info->body, "group info"));
    }
    const ObjectKind kind = kind_of(header_);
    if (kind == ObjectKind::group) return;
    const Datatype type = file_.shared_messages.datatype(header_.require(MessageType::datatype, "datatype"));
    if (kind == ObjectKind::datatype) return;
    attempt("fill value", [&] { survey_fill(type, MessageType::fill_value, format::decode_fill_value); });
    attempt("fill value", [&] { survey_fill(type, MessageType::old_fill_value, format::decode_old_fill_value); });
    attempt("external storage", [&] { survey_external_files(type); });
    attempt("layout", [&] { survey_elements(type); });
  }

 private:
  void attempt(const char* structure, FunctionRef<void()> step) {
    survey_.attempt({id_, structure, header_.address()}, step);
  }

  /// Valid until the next call.
  std::optional<Cursor> body_of(MessageType type, const char* what) {
    const std::optional<Message> message = header_.find(type);
    if (!message) return std::nullopt;
    return header_.cursor(file_.shared_messages.body_of(*message, room_), what);
  }

  void survey_fill(const Datatype& type, MessageType message, Bytes (*decode)(Cursor)) {
    const std::optional<Cursor> in = body_of(message, "fill value");
    const Bytes value = in ? decode(*in) : Bytes();
    if (std::ranges::all_of(value, [](std::byte byte) { return byte == std::byte{}; })) return;
    if (value.size() != type.size()) {
      fail(Errc::corrupt, "it has {} bytes, and an element {}", value.size(), type.size());
    }
    pointers_.follow(id_, type, value);
  }

  void survey_external_files(const Datatype& type) {
    const std::optional<Cursor> in = body_of(MessageType::external_files, "external file list");
    if (!in) return;
    const Extent heap{format::decode_external_heap(*in), format::local_heap_header_size(file_.transaction.widths())};
    const Buffer heap_header = file_.transaction.read_block(heap);
    survey_.claim(id_, heap, "local heap");
    const Extent names = format::decode_local_heap(header_.cursor(heap_header, "local heap"));
    survey_.claim(id_, names, "local heap");
    format::decode_external_segments(*in, file_.transaction.read_block(names));
    if (!type.is_plain()) fail(Errc::unsupported, "elements in other files point into this one");
  }

  void survey_elements(const Datatype& type) {
    const format::Dataspace space =
        file_.shared_messages.dataspace(header_.require(MessageType::dataspace, "dataspace"));
    const format::DataLayout layout =
        format::decode_layout(header_.cursor(header_.require(MessageType::layout, "layout").body, "layout"));
    const std::uint64_t size = checked_multiply(space.shape.elements(), type.size());
    const auto require_room = [&](std::uint64_t room) {
      if (room < size) fail(Errc::corrupt, "it has room for {} of the dataset's {} bytes", room, size);
    };
    switch (layout.kind) {
      case Layout::compact:
        require_room(layout.compact.size());
        pointers_.follow(id_, type, layout.compact.first(size));
        break;
      case Layout::contiguous:
        if (layout.address == no_address) break;
        require_room(layout.size);
        survey_.claim(id_, {layout.address, layout.size == format::unknown_size ? size : layout.size}, "dataset");
        if (!type.is_plain() && size > 0) follow_contiguous(type, {layout.address, size});
        break;
      case Layout::chunked: {
        const std::optional<Cursor> filters = body_of(MessageType::filters, "filter pipeline");
        chunks_.add({id_, type, space, layout, filters ? format::decode_filters(*filters) : std::vector<Filter>()});
        break;
      }
      case Layout::virtual_sources:
        if (layout.address == no_address) break;
        format::decode_virtual_sources(
            header_.cursor(pointers_.heap_object(id_, {layout.address, layout.heap_index}), "virtual sources"));
        break;
    }
  }

  void follow_contiguous(const Datatype& type, Extent data) {
    file_.transaction.require_inside(data);
    const std::uint64_t step = round_up(piece_size, type.size());
    for (std::uint64_t done = 0; done < data.size; done += step) {
      const Extent piece{data.address + done, std::min(step, data.size - done)};
      survey_.attempt({id_, "elements", piece.address},
                      [&] { pointers_.follow(id_, type, file_.transaction.read_block(piece)); });
    }
  }

  Survey& survey_;
  PointerSurvey& pointers_;
  ChunkSurvey& chunks_;
  FileState& file_;
  ObjectId id_;
  ObjectHeader header_;
  Buffer room_;
};

}  // namespace

void survey_header(Survey& survey, ObjectId object, const ObjectHeader& header) {
  header.for_each_block(survey.claims_of(object));
  const Survey::Place place{object, "object header", header.address()};
  std::bitset<single_messages.size()> seen;
  for (std::size_t position = 0; position < header.size(); ++position) {
    const Message message = header[position];
    const auto type = static_cast<unsigned>(message.type);
    if (!is_known(message.type)) {
      survey.report(Kind::unverified, place, fmt::format("it has a message of the unknown type {}", type));
      continue;
    }
    if ((message.flags & format::MessageFlags::shared) != 0) {
      survey.attempt(place, [&] { survey.follow_shared_message(object, message.body); });
    }
    const auto single =
        static_cast<std::size_t>(std::ranges::find(single_messages, message.type) - single_messages.begin());
    if (single == seen.size()) continue;
    if (seen[single]) survey.report(Kind::unverified, place, fmt::format("it has a second message of type {}", type));
    seen.set(single);
  }
}

void survey_objects(Survey& survey) {
  PointerSurvey pointers(survey);
  ChunkSurvey chunks(survey, pointers);
  for (;;) {
    std::optional<ObjectId> id = survey.next_object();
    if (!id) {
      // The chunks that wait may hold references to further objects.
      chunks.drain();
      id = survey.next_object();
    }
    if (!id) return;
    survey.attempt({*id, "object header", survey.address_of(*id)},
                   [&] { ObjectSurvey(survey, pointers, chunks, *id).run(); });
  }
}

}  // namespace pentad
