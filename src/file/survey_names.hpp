#pragma once

#include "file/survey_pointers.hpp"
#include "objects/object_header.hpp"

// Each verifies that all that is listed can also be found by name, claims the space, and follows what it leads to.
namespace pentad {

void survey_links(Survey& survey, Survey::ObjectId group, ObjectHeader& header);
void survey_attributes(Survey& survey, PointerSurvey& pointers, Survey::ObjectId object, ObjectHeader& header);

}  // namespace pentad
