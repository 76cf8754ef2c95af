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
    [TRAIT_DEFAULT_TARGET] = "default_target",
    [TRAIT_HAS_SPECIFIC_TARGETS] = "has_specific_targets",
    [TRAIT_HAS_FAMILY_TARGETS] = "has_family_targets",
    [TRAIT_ADDS_TARGETS] = "adds_targets",
    [TRAIT_DROPS_TARGETS] = "drops_targets",
};

const char *releases_add(Arena *arena, Releases *releases, const IniEntry *entry)
{
    TraitChange change = {.since = version_parse(entry->section)};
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
    bool is_list = change.trait >= TRAIT_ADDS_TARGETS;
    StrList numbers = is_list ? str_split(arena, entry->value, " ,") : STRS(entry->value);
    LIST_EACH (const char *, number, numbers) {
        if (!str_is_number(*number))
            return str_format(arena, "%s must be a whole number, not '%s'", entry->key, *number);
        change.value = version_parse(*number).major;
        LIST_PUSH(arena, releases, change);
    }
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

Version releases_listing(const Releases *releases, Trait list, int value)
{
    Version found = {0};
    LIST_EACH (const TraitChange, change, *releases)
        if (change->trait == list && change->value == value)
            found = change->since;
    return found;
}

Version releases_last_with_target(const Releases *releases, int number)
{
    Version dropped = releases_listing(releases, TRAIT_DROPS_TARGETS, number), last = {0};
    LIST_EACH (const TraitChange, change, *releases)
        if (version_compare(change->since, dropped) < 0 && version_compare(change->since, last) > 0)
            last = change->since;
    return last;
}
