#include "structures/symbol_table.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace pentad {

SymbolTable::SymbolTable(Transaction& file, const format::SymbolTableMessage& message)
    : file_(file),
      loader_(file),
      heap_header_{message.heap, format::local_heap_header_size(file.widths())},
      tree_(
          file,
          {.key_size = file.widths().length, .capacity = 2 * std::size_t{file.ranks().group}, .widths = file.widths()},
          message.tree),
      node_size_(format::symbol_node_size(file.ranks().symbol_leaf, file.widths())) {
  Blob header;
  file.read_start(heap_header_, header);
  heap_data_ = format::decode_local_heap({header, file.widths(), "local heap"});
  file.require_inside(heap_data_);
  heap_ = Buffer(heap_data_.size);
  loaded_pieces_.resize(divide_up(heap_data_.size, piece_size));
}

void SymbolTable::load_piece(std::size_t piece) {
  const std::size_t start = piece * piece_size;
  file_.read_small(heap_data_.address + start, {heap_.data() + start, std::min(piece_size, heap_.size() - start)});
  loaded_pieces_[piece] = true;
}

std::string_view SymbolTable::text_at(std::uint64_t offset) {
  for (std::uint64_t from = offset; from < heap_.size();) {
    const std::size_t piece = from / piece_size;
    if (!loaded_pieces_[piece]) load_piece(piece);
    const std::string_view loaded = as_text(heap_).substr(0, (piece + 1) * piece_size);
    if (const std::size_t end = loaded.find('\0', from); end != std::string_view::npos) {
      return loaded.substr(offset, end - offset);
    }
    from = loaded.size();
  }
  fail(Errc::corrupt, "damaged local heap at {:#x}: it has no name at offset {}", heap_header_.address, offset);
}

int SymbolTable::compare(std::string_view name, std::uint64_t offset) {
  // Inside one piece there is no need to find the stored name's end first: its NUL sorts below any other byte.
  const std::size_t piece = offset / piece_size;
  if (offset >= heap_.size() || name.size() >= std::min(heap_.size(), (piece + 1) * piece_size) - offset ||
      !loaded_pieces_[piece]) {
    return name.compare(text_at(offset));
  }
  const int sign = std::memcmp(name.data(), heap_.data() + offset, name.size());
  return sign != 0 ? sign : -std::to_integer<int>(heap_.data()[offset + name.size()]);
}

Bytes SymbolTable::symbols_in(Address node) {
  auto found = nodes_.find(node);
  if (found == nodes_.end()) found = nodes_.emplace(node, loader_.load({node, node_size_})).first;
  return format::decode_symbol_node({found->second, file_.widths(), "symbol table node"});
}

format::LinkView SymbolTable::link_of(Bytes symbol) {
  const format::Symbol decoded = format::decode_symbol({symbol, file_.widths(), "symbol table entry"});
  const std::string_view name = text_at(decoded.name);
  if (name.empty()) fail(Errc::corrupt, "damaged symbol table entry: it has no name");
  if (decoded.soft_link) return {.name = name, .kind = Link::Kind::soft, .path = text_at(*decoded.soft_link)};
  return {.name = name, .address = decoded.header};
}

std::optional<format::LinkView> SymbolTable::find(std::string_view name) {
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  // Both a key and a symbol start with the offset of a name.
  const auto versus = [&](Bytes holder) { return compare(name, Cursor(holder, file_.widths(), "symbol").length()); };
  const std::size_t size = format::symbol_size(file_.widths());
  // Names tend to be asked for in order.
  if (latest_.empty() || versus(latest_.last(size)) > 0 || versus(latest_) < 0) {
    // A node holds the names above its left key, up to and including its right key.
    const std::optional<BTree1::Entry> entry = tree_.find([&](Bytes key) { return versus(key) > 0 ? 1 : -1; });
    if (!entry) return std::nullopt;
    latest_ = symbols_in(entry->address);
  }
  const Bytes symbols = latest_;
  for (std::size_t low = 0, high = symbols.size() / size; low < high;) {
    const std::size_t middle = (low + high) / 2;
    const Bytes symbol = symbols.subspan(middle * size, size);
    const int sign = versus(symbol);
    if (sign == 0) return link_of(symbol);
    low = sign > 0 ? middle + 1 : low;
    high = sign > 0 ? high : middle;
  }
  return std::nullopt;
}

void SymbolTable::for_each(FunctionRef<void(const format::LinkView&)> visit) {
  const std::size_t size = format::symbol_size(file_.widths());
  BlockLoader visited(file_);
  tree_.for_each([&](BTree1::Entry entry) {
    visited.count({entry.address, node_size_});
    for (Bytes symbols = symbols_in(entry.address); !symbols.empty(); symbols = symbols.subspan(size)) {
      visit(link_of(symbols.first(size)));
    }
  });
}

std::uint64_t SymbolTable::size() {
  if (size_) return *size_;
  std::uint64_t count = 0;
  for_each([&](const format::LinkView&) { ++count; });
  return size_.emplace(count);
}

void SymbolTable::for_each_block(BlockVisitor visit) {
  visit(heap_header_, "local heap");
  visit(heap_data_, "local heap");
  tree_.for_each_block(visit);
  tree_.for_each([&](BTree1::Entry entry) { visit({entry.address, node_size_}, "symbol table node"); });
}

void SymbolTable::verify() {
  tree_.verify_closing_keys([&](Bytes key, BTree1::Entry last) {
    const Bytes symbols = symbols_in(last.address);
    return symbols.empty() || compare(link_of(symbols.last(format::symbol_size(file_.widths()))).name,
                                      Cursor(key, file_.widths(), "B-tree node").length()) <= 0;
  });
}

}  // namespace pentad
