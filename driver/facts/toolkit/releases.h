// What is known of CUDA releases without asking them: config/toolkits.ini, as a table.
#pragma once

#include "base/inifile.h"
#include "base/version.h"

// config/toolkits.ini says what each means.
typedef enum {
    RELEASE_GCC_MAX,
    RELEASE_CLANG_MAX,
    RELEASE_MSVC_MIN,
    RELEASE_MSVC_MAX,
    RELEASE_DEBUG_DIGIT,
    RELEASE_HAS_OVERRIDE,
    RELEASE_READS_FLAG_VARIABLES,
    RELEASE_READS_CCBIN_VARIABLE,
    RELEASE_DEFAULT_TARGET,
    RELEASE_HAS_SPECIFIC_TARGETS,
    RELEASE_HAS_FAMILY_TARGETS,
    RELEASE_RENAMED_TARGET_FROM,
    RELEASE_RENAMED_TARGET_TO,
    RELEASE_DIALECT_MAX,
    RELEASE_GLIBC_MAX,
    RELEASE_PTX_VERSION,
    RELEASE_HAS_COMPRESS_MODE,
    RELEASE_HAS_MINOR_COMPATIBILITY,
    RELEASE_NEEDS_CL_VERSION,
    RELEASE_DETECTS_PROMPT,
    RELEASE_HAS_OLD_API,
    RELEASE_HAS_CUBLAS_DEVICE,
    RELEASE_HAS_NEW_DEVICE_RUNTIME,
    RELEASE_CUBLAS_IS_HOST_ONLY,
    RELEASE_HIDES_TEMPLATE_KERNELS,
    RELEASE_IS_INSTALLABLE,
    RELEASE_IS_TESTED,
    RELEASE_ADDS_TARGETS, // these two are lists, for releases_listing
    RELEASE_DROPS_TARGETS,
    RELEASE_FACT_COUNT,
} ReleaseFact;

typedef struct {
    Version since;
    ReleaseFact fact;
    int value;
} ReleaseChange;

typedef LIST(ReleaseChange) Releases;

// config/toolkits.ini, as written by scripts/embed-releases. Adding to a copy leaves it unchanged.
extern const Releases built_in_releases;

// Adds one line of a toolkits.ini. Returns what is wrong with it, or NULL.
const char *releases_add(Arena *arena, Releases *releases, const IniEntry *entry);
// An unknown release is taken to be the newest.
int releases_fact(const Releases *releases, Version release, ReleaseFact fact);
// The oldest release whose fact is at least `value`; all zeros if there is none.
Version releases_first_reaching(const Releases *releases, ReleaseFact fact, int value);
// The release whose list holds `value`; all zeros if there is none.
Version releases_listing(const Releases *releases, ReleaseFact list, int value);
// Whether a release is newer than all that the table lists, or may be.
bool releases_may_be_newer(const Releases *releases, Version release);
// The last release with a GPU architecture that has since been dropped; all zeros for any other.
Version releases_last_with_target(const Releases *releases, int number);
