// The GPU architectures that a toolkit builds for.
#pragma once

#include "base/str.h"

typedef struct {
    bool is_known;
} Targets;
