// The parts of `nvccw install`.
#pragma once

#include "engine/invocation.h"

typedef enum { PART_TOOLKIT, PART_COMPILER, PART_LIBRARY } PartKind;

// One thing to install.
typedef struct {
    PartKind kind;
    const char *name, *version; // "cuda", "12.9"
    const char *package;        // of a library, conda-forge's; of an MSVC, the command that adds it
} Part;

typedef LIST(Part) Parts;

typedef struct {
    Invocation *invocation;
    Parts parts;
    bool is_dry_run, is_confirmed;
} Install;

// install.c. Asks the user, unless --yes was given. False, after saying why, if the answer is no.
bool install_confirm(const Install *install);
Exit install_fail(Invocation *invocation, const char *cause, const char *fix);

// conda.c
Exit install_with_conda(const Install *install);
Exit install_list(Invocation *invocation);
Exit install_remove(Invocation *invocation, StrList names);

// system.c. Fails, with this distribution's own command for the parts.
Exit install_without_conda(const Install *install);
Exit install_on_windows(const Install *install);
