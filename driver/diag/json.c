#include "diag/json.h"

#include <string.h>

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

const char *json_string(Arena *arena, const char *text)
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

const char *json_strings(Arena *arena, StrList texts)
{
    StrList items = {0};
    LIST_EACH (const char *, text, texts)
        strlist_push(arena, &items, json_string(arena, *text));
    return str_format(arena, "[%s]", str_join(arena, items, ", "));
}

const char *json_member(Arena *arena, const char *name, const char *value)
{
    return str_format(arena, "\"%s\": %s", name, value);
}

const char *json_block(Arena *arena, const char *brackets, StrList items)
{
    if (!items.count)
        return brackets;
    const char *inside = str_replace(arena, str_join(arena, items, ",\n"), "\n", "\n  ");
    return str_format(arena, "%c\n  %s\n%c", brackets[0], inside, brackets[1]);
}
