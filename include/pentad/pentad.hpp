#pragma once

// IWYU pragma: begin_exports
#include "pentad/array.hpp"
#include "pentad/cache.hpp"
#include "pentad/check.hpp"
#include "pentad/copy.hpp"
#include "pentad/dataset.hpp"
#include "pentad/datatype.hpp"
#include "pentad/describe.hpp"
#include "pentad/error.hpp"
#include "pentad/file.hpp"
#include "pentad/filter.hpp"
#include "pentad/group.hpp"
#include "pentad/selection.hpp"
// IWYU pragma: end_exports
