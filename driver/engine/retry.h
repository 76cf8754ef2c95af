// Runs a command, and runs it again for as long as its errors lead to new repairs.
#pragma once

#include "engine/planner.h"

typedef struct {
    Exit exit;
    Output output; // of a failure: that of the attempt whose errors the user must act on
} Outcome;

// Shows one attempt's output, and reports the repairs that it had and any advice.
Outcome retry_run(Planner *planner);
