#include "base/inifile.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *rest;
    const char *line;
    int line_number;
    IniFile file;
} Reader;

// Indentation is dropped, since inih would take it to continue the last value.
static char *next_line(char *buffer, int size, void *context)
{
    Reader *reader = context;
    if (!*reader->rest)
        return NULL;
    reader->rest += strspn(reader->rest, " \t");
    reader->line = str_until(reader->arena, reader->rest, "\r\n");
    reader->rest += strlen(reader->line);
    reader->rest += *reader->rest == '\r';
    reader->rest += *reader->rest == '\n';
    reader->line_number++;
    snprintf(buffer, (size_t)size - 1, "%s", reader->line); // inih r59 refuses a full buffer
    return buffer;
}

// A comment mark needs a space on each side, because paths hold ; and # too.
static bool is_comment_at(const char *at)
{
    return strchr(" \t", at[0]) && at[1] && strchr(";#", at[1]) && strchr(" \t", at[2]);
}

static const char *clean_value(Arena *arena, const char *text)
{
    const char *start = text + strspn(text, " \t");
    const char *closing_quote = *start && strchr("\"'", *start) ? strchr(start + 1, *start) : NULL;
    const char *end = closing_quote ? closing_quote : text;
    while (*end && !is_comment_at(end))
        end++;
    return str_unquote(arena, str_trim(arena, str_slice(arena, text, (size_t)(end - text))));
}

// inih sees only a line's first 200 bytes, so the value is taken from the line itself.
static int add_entry(void *context, const char *section, const char *key, const char *cut_value)
{
    (void)cut_value;
    Reader *reader = context;
    Arena *arena = reader->arena;
    const char *value = reader->line + strcspn(reader->line, "=:");
    if (*value != '=')
        return false; // a line such as C:\cuda, which inih would split at the colon
    LIST_PUSH(arena, &reader->file.entries,
              (IniEntry){str_trim(arena, section), str_trim(arena, key),
                         clean_value(arena, value + 1), reader->line_number});
    return true;
}

IniFile inifile_parse(Arena *arena, const char *text)
{
    Reader reader = {.arena = arena, .rest = text};
    reader.file.bad_line = ini_parse_stream(next_line, &reader, add_entry, &reader);
    return reader.file;
}
