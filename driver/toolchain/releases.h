// What is known of CUDA releases without asking them: config/toolkits.ini, as a table.
#pragma once

#include "base/inifile.h"
#include "base/version.h"

// config/toolkits.ini says what each means.
typedef enum {
    TRAIT_GCC_MAX,
    TRAIT_CLANG_MAX,
    TRAIT_MSVC_MIN,
    TRAIT_MSVC_MAX,
    TRAIT_DEBUG_DIGIT,
    TRAIT_HAS_OVERRIDE,
    TRAIT_READS_FLAG_VARIABLES,
    TRAIT_READS_CCBIN_VARIABLE,
    TRAIT_DEFAULT_TARGET,
    TRAIT_HAS_SPECIFIC_TARGETS,
    TRAIT_HAS_FAMILY_TARGETS,
    TRAIT_ADDS_TARGETS, // these two are lists, for releases_listing
    TRAIT_DROPS_TARGETS,
    TRAIT_COUNT,
} Trait;

typedef struct {
    Version since;
    Trait trait;
    int value;
} TraitChange;

typedef LIST(TraitChange) Releases;

// Adds one line of a toolkits.ini. Returns what is wrong with it, or NULL.
const char *releases_add(Arena *arena, Releases *releases, const IniEntry *entry);
// An unknown release is taken to be the newest.
int releases_trait(const Releases *releases, Version release, Trait trait);
// The oldest release whose trait is at least `value`; all zeros if there is none.
Version releases_first_reaching(const Releases *releases, Trait trait, int value);
// The release whose list holds `value`; all zeros if there is none.
Version releases_listing(const Releases *releases, Trait list, int value);
// The last release with a GPU architecture that has since been dropped; all zeros for any other.
Version releases_last_with_target(const Releases *releases, int number);
