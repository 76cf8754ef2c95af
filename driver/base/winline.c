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

const char *winline_close_folders(Arena *arena, const char *line)
{
    char *repaired = arena_copy(arena, line, strlen(line) + 1);
    bool is_quoted = false, has_quote = false, is_escape_open = false; // all of the current word
    size_t slashes = 0;
    for (char *at = repaired; *at; slashes = *at++ == '\\' ? slashes + 1 : 0) {
        bool is_escaped = slashes % 2;
        if (*at == '"' && is_escaped && has_quote && !is_escape_open && strchr(BLANKS, at[1])) {
            at[-1] = '/';
            is_escaped = false;
        }
        if (*at == '"' && is_escaped) {
            is_escape_open = !is_escape_open;
        } else if (*at == '"') {
            is_quoted = !is_quoted;
            has_quote = true;
        } else if (!is_quoted && strchr(BLANKS, *at)) {
            has_quote = is_escape_open = false;
        }
    }
    return repaired;
}
