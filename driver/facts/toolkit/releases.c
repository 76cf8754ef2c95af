#include "facts/toolkit/releases.h"

static const char *const fact_keys[RELEASE_FACT_COUNT] = {
    [RELEASE_GCC_MAX] = "gcc_max",
    [RELEASE_CLANG_MAX] = "clang_max",
    [RELEASE_MSVC_MIN] = "msvc_min",
    [RELEASE_MSVC_MAX] = "msvc_max",
    [RELEASE_DEBUG_DIGIT] = "debug_digit",
    [RELEASE_HAS_OVERRIDE] = "has_override",
    [RELEASE_READS_FLAG_VARIABLES] = "reads_flag_variables",
    [RELEASE_READS_CCBIN_VARIABLE] = "reads_ccbin_variable",
    [RELEASE_DEFAULT_TARGET] = "default_target",
    [RELEASE_HAS_SPECIFIC_TARGETS] = "has_specific_targets",
    [RELEASE_HAS_FAMILY_TARGETS] = "has_family_targets",
    [RELEASE_RENAMED_TARGET_FROM] = "renamed_target_from",
    [RELEASE_RENAMED_TARGET_TO] = "renamed_target_to",
    [RELEASE_DIALECT_MAX] = "dialect_max",
    [RELEASE_GLIBC_MAX] = "glibc_max",
    [RELEASE_PTX_VERSION] = "ptx_version",
    [RELEASE_HAS_COMPRESS_MODE] = "has_compress_mode",
    [RELEASE_HAS_MINOR_COMPATIBILITY] = "has_minor_compatibility",
    [RELEASE_NEEDS_CL_VERSION] = "needs_cl_version",
    [RELEASE_DETECTS_PROMPT] = "detects_prompt",
    [RELEASE_HAS_OLD_API] = "has_old_api",
    [RELEASE_HAS_CUBLAS_DEVICE] = "has_cublas_device",
    [RELEASE_HAS_NEW_DEVICE_RUNTIME] = "has_new_device_runtime",
    [RELEASE_CUBLAS_IS_HOST_ONLY] = "cublas_is_host_only",
    [RELEASE_HIDES_TEMPLATE_KERNELS] = "hides_template_kernels",
    [RELEASE_IS_INSTALLABLE] = "is_installable",
    [RELEASE_IS_TESTED] = "is_tested",
    [RELEASE_ADDS_TARGETS] = "adds_targets",
    [RELEASE_DROPS_TARGETS] = "drops_targets",
};

const char *releases_add(Arena *arena, Releases *releases, const IniEntry *entry)
{
    ReleaseChange change = {.since = version_parse(entry->section)};
    while (change.fact < RELEASE_FACT_COUNT &&
           !str_equal_ignoring_case(entry->key, fact_keys[change.fact]))
        change.fact++;

    if (!change.since.major)
        return "this entry is not under a release, such as [13.0]";
    if (change.fact == RELEASE_FACT_COUNT) {
        StrList keys = {(const char **)fact_keys, RELEASE_FACT_COUNT, 0};
        return str_format(arena, "unknown key '%s'; did you mean '%s'?", entry->key,
                          str_nearest(arena, entry->key, keys));
    }
    bool is_list = change.fact >= RELEASE_ADDS_TARGETS;
    StrList numbers = is_list ? str_split(arena, entry->value, " ,") : STRS(entry->value);
    LIST_EACH (const char *, number, numbers) {
        if (!str_is_number(*number))
            return str_format(arena, "%s must be a whole number, not '%s'", entry->key, *number);
        change.value = version_parse(*number).major;
        LIST_PUSH(arena, releases, change);
    }
    return NULL;
}

int releases_fact(const Releases *releases, Version release, ReleaseFact fact)
{
    ReleaseChange latest = {0};
    LIST_EACH (const ReleaseChange, change, *releases) {
        bool has_come = !release.major || version_compare(change->since, release) <= 0;
        if (change->fact == fact && has_come && version_compare(change->since, latest.since) >= 0)
            latest = *change;
    }
    return latest.value;
}

Version releases_first_reaching(const Releases *releases, ReleaseFact fact, int value)
{
    Version first = {0};
    LIST_EACH (const ReleaseChange, change, *releases) {
        bool is_earlier = !first.major || version_compare(change->since, first) < 0;
        if (is_earlier && releases_fact(releases, change->since, fact) >= value)
            first = change->since;
    }
    return first;
}

Version releases_listing(const Releases *releases, ReleaseFact list, int value)
{
    Version found = {0};
    LIST_EACH (const ReleaseChange, change, *releases)
        if (change->fact == list && change->value == value)
            found = change->since;
    return found;
}

bool releases_may_be_newer(const Releases *releases, Version release)
{
    LIST_EACH (const ReleaseChange, change, *releases)
        if (release.major && version_compare(change->since, release) > 0)
            return false;
    return true;
}

Version releases_last_with_target(const Releases *releases, int number)
{
    Version dropped = releases_listing(releases, RELEASE_DROPS_TARGETS, number), last = {0};
    LIST_EACH (const ReleaseChange, change, *releases)
        if (version_compare(change->since, dropped) < 0 && version_compare(change->since, last) > 0)
            last = change->since;
    return last;
}
