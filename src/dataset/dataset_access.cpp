#include "dataset/dataset_access.hpp"

#include "dataset/cache_budget.hpp"
#include "dataset/external_store.hpp"
#include "dataset/virtual_io.hpp"
#include "dataset/virtual_store.hpp"

namespace pentad {

void DatasetAccess::admit() const {
  if (ExternalStore* store = dataset_.external_store()) store->admit(folder(), options());
}

void DatasetAccess::change(FunctionRef<void()> action) const {
  {
    const std::shared_lock gate = begin_change();
    admit();
    action();
  }
  CacheBudget::instance().relieve();
}

format::Dataspace DatasetAccess::space() const {
  format::Dataspace space = dataset_.space();
  if (VirtualStore* store = dataset_.virtual_store()) space.shape = store->measure(*this, {})->shape;
  return space;
}

void DatasetAccess::read(const Target& target, const Selection& selection) const {
  if (dataset_.virtual_store() != nullptr) return read_virtual(*this, target, selection);
  admit();
  dataset_.read(target, selection);
}

void DatasetAccess::write(const Source& source, const Selection& selection) const {
  if (dataset_.virtual_store() == nullptr) return change([&] { dataset_.write(source, selection); });
  rehearse_write(source, selection);
  write_virtual(*this, source, selection, &DatasetAccess::write);
}

void DatasetAccess::rehearse_write(const Source& source, const Selection& selection) const {
  begin_change();
  if (dataset_.virtual_store() != nullptr) {
    return write_virtual(*this, source, selection, &DatasetAccess::rehearse_write);
  }
  admit();
  // Converting anything but plain elements would add to the heap.
  if (!dataset_.element().type.is_plain()) return;
  write_from_source({dataset_.file(), dataset_.element().type, dataset_.space().shape, selection}, source,
                    [](const PlainInput&) {});
}

void DatasetAccess::append(const Source& source, std::size_t axis) const {
  change([&] { dataset_.append(source, axis); });
}

void DatasetAccess::resize(const Shape& shape) const {
  change([&] { dataset_.resize(shape); });
}

}  // namespace pentad
