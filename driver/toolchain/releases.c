#include "toolchain/releases.h"

static const char *const trait_keys[TRAIT_COUNT] = {
    [TRAIT_GCC_MAX] = "gcc_max",
    [TRAIT_CLANG_MAX] = "clang_max",
    [TRAIT_MSVC_MIN] = "msvc_min",
    [TRAIT_MSVC_MAX] = "msvc_max",
    [TRAIT_DEBUG_DIGIT] = "debug_digit",
    [TRAIT_HAS_OVERRIDE] = "has_override",
    [TRAIT_READS_FLAG_VARIABLES] = "reads_flag_variables",
    [TRAIT_READS_CCBIN_VARIABLE] = "reads_ccbin_variable",
};

const char *releases_add(Arena *arena, Releases *releases, const IniEntry *entry)
{
    TraitChange change = {version_parse(entry->section), 0, version_parse(entry->value).major};
    while (change.trait < TRAIT_COUNT &&
           !str_equal_ignoring_case(entry->key, trait_keys[change.trait]))
        change.trait++;

    if (!change.since.major)
        return "this entry is not under a release, such as [13.0]";
    if (change.trait == TRAIT_COUNT) {
        StrList keys = {(const char **)trait_keys, TRAIT_COUNT, 0};
        return str_format(arena, "unknown key '%s'; did you mean '%s'?", entry->key,
                          str_nearest(arena, entry->key, keys));
    }
    if (!str_is_number(entry->value))
        return str_format(arena, "%s must be a whole number, not '%s'", entry->key, entry->value);
    LIST_PUSH(arena, releases, change);
    return NULL;
}

int releases_trait(const Releases *releases, Version release, Trait trait)
{
    TraitChange latest = {0};
    LIST_EACH (const TraitChange, change, *releases) {
        bool has_come = !release.major || version_compare(change->since, release) <= 0;
        if (change->trait == trait && has_come && version_compare(change->since, latest.since) >= 0)
            latest = *change;
    }
    return latest.value;
}

Version releases_first_reaching(const Releases *releases, Trait trait, int value)
{
    Version first = {0};
    LIST_EACH (const TraitChange, change, *releases) {
        bool is_earlier = !first.major || version_compare(change->since, first) < 0;
        if (is_earlier && releases_trait(releases, change->since, trait) >= value)
            first = change->since;
    }
    return first;
}
