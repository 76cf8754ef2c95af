// Finds the real nvcc.
#pragma once

#include "diag/diagnostic.h"
#include "probe/prober.h"
#include "toolchain/toolkit.h"

typedef LIST(Toolkit) Toolkits;

// What the settings ask for. With neither, the first toolkit found will do.
typedef struct {
    const char *nvcc;    // a file, a toolkit's folder, or a name on PATH
    const char *release; // "12" or "12.4"
    const char *origin;  // for messages: where that was said
} ToolkitWish;

// False, with an error added, if there is none.
bool toolkits_find(const Prober *prober, ToolkitWish wish, Toolkit *toolkit, Diagnostics *errors);
// Every toolkit, in the order of the search.
Toolkits toolkits_list(const Prober *prober);
// Fills in `bin` and `host_config`.
void toolkits_locate_parts(const Prober *prober, Toolkit *toolkit);
