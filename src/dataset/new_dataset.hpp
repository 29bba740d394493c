#pragma once

#include "objects/attribute.hpp"
#include "objects/object_header.hpp"
#include "pentad/dataset.hpp"

namespace pentad {

/// The chunk shape that the options ask for, checked, or else one that suits the dataset.
Shape describe_chunks(const format::Dataspace& space, std::size_t element_size, const DatasetOptions& options);

/// Checks a new dataset's options, and makes its header. `element` is in stored form.
ObjectHeader new_dataset_header(FileState& file, const ElementType& element, const Shape& shape,
                                const DatasetOptions& options);

}  // namespace pentad
