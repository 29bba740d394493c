#pragma once

#include <string>
#include <utility>

#include "pentad/error.hpp"

namespace pentad::netcdf {

/// Which of netCDF's rules a call broke. The values are libnetcdf's error codes.
enum class Rule : int {
  invalid = -36,
  read_only = -37,
  too_many_dimensions = -41,
  name_in_use = -42,
  no_attribute = -43,
  bad_type = -45,
  bad_dimension = -46,
  unlimited_not_first = -47,
  no_variable = -49,
  not_netcdf = -51,
  name_too_long = -53,
  second_unlimited = -54,
  bad_name = -59,
  variable_too_large = -62,
  dimension_too_large = -63,
  cannot_write = -103,
  needs_netcdf4 = -111,
  classic_model = -112,
  bad_group_id = -116,
  type_in_use = -118,
  late_fill = -122,
  late_definition = -123,
  no_group = -125,
  bad_chunks = -127,
};

/// Failures of storage and of the HDF5 format are plain `pentad::Error`s.
class Error : public pentad::Error {
 public:
  Error(Rule rule, std::string message);
  Rule rule() const noexcept { return rule_; }

 private:
  Rule rule_;
};

}  // namespace pentad::netcdf
