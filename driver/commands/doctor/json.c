// The checkup for a script. No name here may ever change.
#include "commands/doctor/checkup.h"

#include "commands/commands.h"

#include <string.h>

static const struct {
    const char *name;
    bool is_single; // an object, and not an array of them
} sections[SECTION_COUNT] = {
    [SECTION_TOOLKITS] = {"toolkits", false},
    [SECTION_COMPILERS] = {"compilers", false},
    [SECTION_PAIRS] = {"pairs", false},
    [SECTION_DRIVER] = {"driver", true},
    [SECTION_GPUS] = {"gpus", false},
    [SECTION_FOLDERS] = {"folders", false},
    [SECTION_SETTINGS] = {"settings", false},
    [SECTION_SETTING_PROBLEMS] = {"setting_problems", false},
    [SECTION_CHOSEN] = {"chosen", true},
    [SECTION_TRIAL] = {"trial", true},
    [SECTION_PATH] = {"on_path", true},
    [SECTION_WINDOWS] = {"windows", false},
};

// The bytes of the UTF-8 character at `text`, or 0 if it is none: a file's name can hold anything.
static size_t character_size(const unsigned char *text)
{
    unsigned first = text[0];
    if (first < 0x80)
        return 1;
    size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    // These bounds keep out overlong forms, surrogates, and what lies beyond Unicode.
    unsigned least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < size; i++, least = 0x80, most = 0xBF)
        if (text[i] < least || text[i] > most)
            return 0;
    return first >= 0xC2 && first <= 0xF4 ? size : 0;
}

static const char *string(Arena *arena, const char *text)
{
    if (!text)
        return "null";
    Buffer escaped = {0};
    while (*text) {
        size_t size = character_size((const unsigned char *)text);
        if (!size)
            buffer_add_text(arena, &escaped, "\\ufffd");
        else if ((unsigned char)*text < ' ')
            buffer_add_text(arena, &escaped, str_format(arena, "\\u%04x", (unsigned)*text));
        else if (strchr("\"\\", *text))
            buffer_add_text(arena, &escaped, str_format(arena, "\\%c", *text));
        else
            buffer_add(arena, &escaped, text, size);
        text += size ? size : 1;
    }
    return str_format(arena, "\"%s\"", buffer_text(&escaped));
}

static const char *member(Arena *arena, Field field)
{
    StrList items = {0};
    LIST_EACH (const char *, item, field.list)
        strlist_push(arena, &items, string(arena, *item));
    if (field.kind == FIELD_LIST)
        return str_format(arena, "\"%s\": [%s]", field.name, str_join(arena, items, ", "));
    if (field.kind == FIELD_TRUTH)
        return str_format(arena, "\"%s\": %s", field.name, field.truth ? "true" : "false");
    return str_format(arena, "\"%s\": %s", field.name, string(arena, field.text));
}

// One item on each line, indented. An item may have lines of its own.
static const char *block(Arena *arena, const char *brackets, StrList items)
{
    if (!items.count)
        return brackets;
    const char *inside = str_replace(arena, str_join(arena, items, ",\n"), "\n", "\n  ");
    return str_format(arena, "%c\n  %s\n%c", brackets[0], inside, brackets[1]);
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
    return block(arena, "{}", members);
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
                                                        : block(arena, "[]", objects);
        strlist_push(arena, &members,
                     str_format(arena, "\"%s\": %s", sections[section].name, value));
    }
    return str_format(arena, "%s\n", block(arena, "{}", members));
}
