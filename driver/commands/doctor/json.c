// The checkup for a script. No name here may ever change.
#include "commands/doctor/checkup.h"

#include "commands/commands.h"
#include "diag/json.h"

static const struct {
    const char *name;
    bool is_single; // an object, and not an array of them
} sections[SECTION_COUNT] = {
    [SECTION_TOOLKITS] = {"toolkits", false},
    [SECTION_COMPILERS] = {"compilers", false},
    [SECTION_PAIRS] = {"pairs", false},
    [SECTION_DRIVER] = {"driver", true},
    [SECTION_GPUS] = {"gpus", false},
    [SECTION_PYTORCH] = {"pytorch", false},
    [SECTION_FOLDERS] = {"folders", false},
    [SECTION_SETTINGS] = {"settings", false},
    [SECTION_SETTING_PROBLEMS] = {"setting_problems", false},
    [SECTION_CHOSEN] = {"chosen", true},
    [SECTION_TRIAL] = {"trial", true},
    [SECTION_PATH] = {"on_path", true},
    [SECTION_WINDOWS] = {"windows", false},
};

static const char *member(Arena *arena, Field field)
{
    if (field.kind == FIELD_TRUTH)
        return json_member(arena, field.name, field.truth ? "true" : "false");
    return json_member(arena, field.name,
                       field.kind == FIELD_LIST ? json_strings(arena, field.list)
                                                : json_string(arena, field.text));
}

static const char *object(Arena *arena, const Finding *finding)
{
    static const char *const statuses[] = {"info", "ok", "warning", "error"};
    const Field common[] = {
        {"status", FIELD_TEXT, .text = statuses[finding->status]},
        {"summary", FIELD_TEXT, .text = finding->summary},
        {"details", FIELD_LIST, .list = finding->details},
        {"fix", FIELD_TEXT, .text = finding->fix},
    };
    StrList members = {0};
    LIST_EACH (const Field, field, finding->fields)
        strlist_push(arena, &members, member(arena, *field));
    for (size_t i = 0; i < COUNT_OF(common); i++)
        strlist_push(arena, &members, member(arena, common[i]));
    return json_block(arena, "{}", members);
}

const char *checkup_as_json(const Checkup *checkup)
{
    Arena *arena = checkup->arena;
    bool can_build = !checkup_count(checkup, STATUS_ERROR);
    StrList members = {0};
    strlist_extend(arena, &members,
                   STRS(member(arena, (Field){"nvccw", FIELD_TEXT, .text = NVCCW_VERSION}),
                        member(arena, (Field){"can_build", FIELD_TRUTH, .truth = can_build})));
    for (Section section = 0; section < SECTION_COUNT; section++) {
        StrList objects = {0};
        LIST_EACH (Finding *const, finding, checkup->findings)
            if ((*finding)->section == section)
                strlist_push(arena, &objects, object(arena, *finding));
        const char *value = sections[section].is_single ? str_join(arena, objects, "")
                                                        : json_block(arena, "[]", objects);
        strlist_push(arena, &members, json_member(arena, sections[section].name, value));
    }
    return str_format(arena, "%s\n", json_block(arena, "{}", members));
}
