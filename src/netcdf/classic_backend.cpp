#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "netcdf/backends.hpp"
#include "netcdf/classic_array.hpp"
#include "netcdf/classic_layout.hpp"
#include "netcdf/hdf5_conventions.hpp"
#include "storage/replacement.hpp"
#include "transaction/transaction.hpp"

// What a crash leaves of a file that existed or was flushed:
//
// 1. The record count is written after the records that it counts, fill values included.
// 2. A header is written after the fill values of the variables that it adds.
// 3. Data never moves within the file. It is copied to a new one, which then takes the name. So is a file whose header
//    changes in more than one page, since such a write can be torn.
namespace pentad::netcdf {
namespace {

constexpr std::uint64_t page_size = 4 * kib;

/// From the first byte that differs to the last.
Extent changed_part(Bytes before, Bytes after) {
  const auto first = std::ranges::mismatch(before, after).in2;
  const auto last = std::mismatch(before.rbegin(), before.rend(), after.rbegin()).second.base();
  if (first >= last) return {0, 0};
  return {static_cast<Address>(first - after.begin()), static_cast<std::uint64_t>(last - first)};
}

class ClassicBackend final : public Backend {
 public:
  ClassicBackend(FileNode& file, std::unique_ptr<Storage> storage, std::filesystem::path path)
      : file_(file), storage_(std::move(storage)), path_(std::move(path)), is_published_(storage_->size() > 0) {
    if (!is_published_) {
      file.has_changed = true;
      return;
    }
    syncs_ = durability_from_environment().value_or(Durability::power) == Durability::power;
    ClassicHeader header = decode_header(*storage_, file);
    adopt(ClassicLayout::stated(file, std::move(header.begins)));
    take_records(header.records);
  }

  void commit(const Spacing& spacing) override {
    ClassicHeader header{records_, std::vector<std::uint64_t>(file_.variables.size())};
    const std::uint64_t header_size = encode_header(file_, header).size();
    ClassicLayout next = layout_.extended(file_, header_size, spacing);
    const bool is_precious = is_published_ && !path_.empty();
    const bool moves = layout_.moves(next, file_, records_);
    if (is_precious && moves) {
      // Programs often add one attribute at a time, and each would cost a copy.
      Spacing roomy = spacing;
      roomy.after_header = std::max(roomy.after_header, page_size);
      if (header_size > layout_.data_begin) next = layout_.extended(file_, header_size, roomy);
    }
    header.begins = next.begins;
    std::vector<std::byte> bytes = encode_header(file_, header);
    for (std::size_t serial = 0; serial < arrays_.size(); ++serial) {
      const VariableNode& variable = file_.variables[serial];
      if (!std::ranges::equal(arrays_[serial].fill, stored_fill(serial))) settle(variable);
    }
    if (!is_precious) return commit_in_place(std::move(next), bytes);

    flush();
    Buffer before(bytes.size());
    zero_bytes(before);
    storage_->read_one(0, MutableBytes(before).first(std::min(before.size(), storage_->size())));
    const Extent change = changed_part(before, bytes);
    if (moves || (change.size > 0 && change.address / page_size != (change.end() - 1) / page_size)) {
      return commit_as_copy(std::move(next), bytes);
    }
    adopt(std::move(next));
    settle_all();
    if (change.size == 0) return;
    if (syncs_) storage_->barrier();
    storage_->write_one(change.address, Bytes(bytes).subspan(change.address, change.size));
  }

  bool is_readable(const VariableNode& variable) const override {
    return arrays_[variable.serial].settled >= element_count(variable);
  }
  void make_readable(VariableNode& variable) override { settle(variable); }

  void read(VariableNode& variable, const Target& memory, const Selection& selection) override {
    arrays_[variable.serial].read(*storage_, variable.shape(), memory, selection);
  }

  void write(VariableNode& variable, const Source& memory, const Selection& selection, const Shape& reach) override {
    const std::uint64_t records = has_records(variable) ? std::max(records_, reach[0]) : records_;
    if (records > (file_.format == Format::cdf5 ? INT64_MAX : UINT32_MAX - 1)) {
      fail(Errc::out_of_range, "the file's format cannot count {} records", records);
    }
    make_room_for(records);
    arrays_[variable.serial].write(*storage_, reach, memory, selection);
    if (records != records_) set_records(records);
  }

  void flush() override {
    if (!file_.is_writable) {
      storage_->refresh_size();
      return take_records(decode_record_count(*storage_, file_.format));
    }
    settle_all();
    if (records_ != counted_records_) {
      if (syncs_) storage_->barrier();
      storage_->write_one(record_count_offset, encode_record_count(file_.format, records_));
      counted_records_ = records_;
    }
    is_published_ = true;
  }

  void close() override {
    if (file_.is_writable) flush();
    storage_->close();
  }

 private:
  std::uint64_t element_count(const VariableNode& variable) const {
    return arrays_[variable.serial].slab_elements * (has_records(variable) ? records_ : 1);
  }

  void settle(const VariableNode& variable) { arrays_[variable.serial].settle(*storage_, element_count(variable)); }

  void settle_all() {
    make_room_for(records_);
    for (std::size_t serial = 0; serial < arrays_.size(); ++serial) settle(file_.variables[serial]);
  }

  void make_room_for(std::uint64_t records) {
    if (const std::uint64_t size = layout_.file_size(records); size > storage_->size()) storage_->resize(size);
  }

  void set_records(std::uint64_t records) {
    records_ = records;
    for (DimensionNode& dimension : file_.dimensions) {
      if (dimension.is_unlimited) dimension.length = records;
    }
  }

  /// Accepts the count in the header, and all the data that it stands for.
  void take_records(std::uint64_t records) {
    if (records == unlimited) {
      const std::uint64_t bytes = storage_->size() - std::min(storage_->size(), layout_.records_begin);
      records = layout_.record_size > 0 ? bytes / layout_.record_size : 0;
    }
    if (layout_.file_size(records) > INT64_MAX)
      refuse(Rule::not_netcdf, "damaged header: the data cannot be that long");
    set_records(counted_records_ = records);
    for (const VariableNode& variable : file_.variables) arrays_[variable.serial].settled = element_count(variable);
  }

  Buffer stored_fill(std::size_t serial) {
    VariableNode& variable = file_.variables[serial];
    if (!variable.is_filled || !file_.is_writable) return {};
    Buffer fill(variable.type->size);
    file_.fill_value(variable).read_into(Target{in_order(*variable.type, ByteOrder::big), fill.data(), {1}});
    return fill;
  }

  void adopt(ClassicLayout layout) {
    layout_ = std::move(layout);
    arrays_.resize(file_.variables.size());
    for (VariableNode& variable : file_.variables) {
      ClassicArray& array = arrays_[variable.serial];
      const std::uint64_t slab = slab_size(variable);
      array.type = in_order(*variable.type, ByteOrder::big);
      array.begin = layout_.begins[variable.serial];
      array.slab_elements = slab / variable.type->size;
      array.slab_stride = has_records(variable) ? layout_.record_size : slab;
      array.fill = stored_fill(variable.serial);
      variable.is_stored = true;
    }
  }

  /// Works from the end, since nothing moves towards the start.
  void copy_data(Storage& target, const ClassicLayout& next) {
    if (next.record_size == layout_.record_size) {
      copy_range(*storage_, layout_.records_begin, target, next.records_begin, records_ * layout_.record_size);
    } else {
      for (std::uint64_t record = records_; record-- > 0;) {
        copy_range(*storage_, layout_.file_size(record), target, next.file_size(record), layout_.record_size);
      }
    }
    for (std::size_t serial = arrays_.size(); serial-- > 0;) {
      const ClassicArray& array = arrays_[serial];
      if (has_records(file_.variables[serial])) continue;
      copy_range(*storage_, array.begin, target, next.begins[serial], array.settled * array.type.size());
    }
  }

  /// For a file that has nothing to lose yet.
  void commit_in_place(ClassicLayout next, Bytes header) {
    copy_data(*storage_, next);
    adopt(std::move(next));
    storage_->write_one(0, header);
    make_room_for(records_);
    counted_records_ = records_;
  }

  void commit_as_copy(ClassicLayout next, Bytes header) {
    Replacement replacement(path_);
    std::unique_ptr<Storage> copy = replacement.open();
    copy_data(*copy, next);
    copy->write_one(0, header);
    // A failure from here on leaves the old file as it was, and this object of no further use.
    storage_ = std::move(copy);
    try {
      adopt(std::move(next));
      settle_all();
      if (syncs_) storage_->barrier();
      replacement.publish(syncs_ ? Durability::power : Durability::process);
    } catch (...) {
      storage_ = failed_storage();
      throw;
    }
  }

  /// Refuses every read and write.
  static std::unique_ptr<Storage> failed_storage() {
    struct Failed final : Storage {
      [[noreturn]] static void refuse_use() { fail(Errc::io, "an earlier redefinition of the file failed"); }
      std::uint64_t size() const override { refuse_use(); }
      void read(std::uint64_t /*offset*/, std::span<const MutableBytes> /*parts*/) const override { refuse_use(); }
    };
    return std::make_unique<Failed>();
  }

  FileNode& file_;
  std::unique_ptr<Storage> storage_;
  std::filesystem::path path_;
  /// Whether the file existed or has been flushed.
  bool is_published_;
  bool syncs_ = false;
  ClassicLayout layout_;
  /// For the variables that have been committed, by `VariableNode::serial`.
  std::vector<ClassicArray> arrays_;
  std::uint64_t records_ = 0;
  /// What the header says.
  std::uint64_t counted_records_ = 0;
};

}  // namespace

std::unique_ptr<Backend> open_classic(FileNode& file, std::unique_ptr<Storage> storage, std::filesystem::path path) {
  return with_context([&] { return file.name; },
                      [&] { return std::make_unique<ClassicBackend>(file, std::move(storage), std::move(path)); });
}

}  // namespace pentad::netcdf
