#include "base/winline.h"

#include <string.h>

#define BLANKS " \t"

static const char *take_word(Arena *arena, const char **line)
{
    Buffer word = {0};
    const char *at = *line;
    for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at)); at++) {
        size_t slashes = strspn(at, "\\");
        if (at[slashes] != '"') {
            buffer_add_char(arena, &word, *at);
            continue;
        }
        buffer_add(arena, &word, at, slashes / 2);
        at += slashes;
        if (slashes % 2)
            buffer_add_char(arena, &word, '"');
        else if (is_quoted && at[1] == '"')
            buffer_add_char(arena, &word, *++at);
        else
            is_quoted = !is_quoted;
    }
    *line = at;
    return buffer_text(&word);
}

StrList winline_split(Arena *arena, const char *line)
{
    StrList words = {0};
    while (*(line += strspn(line, BLANKS)))
        strlist_push(arena, &words, take_word(arena, &line));
    return words;
}

const char *winline_take_program(Arena *arena, const char **line)
{
    const char *start = *line, *at = start;
    for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at)); at++)
        is_quoted ^= *at == '"';
    *line = at;
    return str_replace(arena, str_slice(arena, start, (size_t)(at - start)), "\"", "");
}
