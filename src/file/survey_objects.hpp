#pragma once

#include "file/survey.hpp"

namespace pentad {

/// Visits the objects that the survey has met, and all that they lead to.
void survey_objects(Survey& survey);

/// Claims a header's space, and reports the messages that it cannot vouch for.
void survey_header(Survey& survey, Survey::ObjectId object, const ObjectHeader& header);

}  // namespace pentad
