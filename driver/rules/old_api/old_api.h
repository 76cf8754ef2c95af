// What the rules for removed API share. Only the compiler's error proves that a file needs one of
// them: a project may use such a name in dead code, or define it itself.
#pragma once

#include "rules/rule.h"

// A Symptom's handler, which makes the repair that the symptom describes.
void restore_old_api(Plan *plan, Match match);
// The toolkit's folder of headers; NULL if it is not known.
const char *old_api_include_folder(const Plan *plan);
