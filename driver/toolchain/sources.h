// What a line's inputs need of the build.
#pragma once

#include "base/str.h"

typedef struct {
    bool is_known;
} Sources;
