#include "cmdline/words.h"

#include <ctype.h>
#include <string.h>

// nvcc's splitter. Double quotes group, and stay in the word; single quotes are plain characters.
static bool split(Arena *arena, const char *text, const char *blanks, bool has_escapes,
                  StrList *words)
{
    while (*(text += strspn(text, blanks))) {
        Buffer word = {0};
        bool is_quoted = false;
        for (; *text && (is_quoted || !strchr(blanks, *text)); text++) {
            if (*text == '"')
                is_quoted = !is_quoted;
            else if (*text == '\\' && has_escapes && !*++text)
                return false;
            buffer_add_char(arena, &word, *text);
        }
        if (is_quoted)
            return false;
        strlist_push(arena, words, buffer_text(&word));
    }
    return true;
}

// A second pass over a file's words drops each quote that no backslash still protects.
static const char *drop_quotes(Arena *arena, const char *word)
{
    if (!strchr(word, '"'))
        return word;
    Buffer result = {0};
    for (const char *at = word; *at; at++)
        if (*at != '"' || (at > word && at[-1] == '\\'))
            buffer_add_char(arena, &result, *at);
    return buffer_text(&result);
}

bool words_from_options_file(Arena *arena, Platform platform, const char *text, StrList *words)
{
    size_t first = words->count;
    bool is_whole = split(arena, text, " \t\r\n", platform == PLATFORM_POSIX, words);
    for (size_t i = first; i < words->count; i++)
        words->items[i] = drop_quotes(arena, words->items[i]);
    return is_whole;
}

bool words_from_response_file(Arena *arena, Platform platform, const char *text, StrList *words)
{
    const char *blanks = " \t\r\n\f\v";
    bool is_posix = platform == PLATFORM_POSIX;
    while (*(text += strspn(text, blanks))) {
        Buffer word = {0};
        char quote = '\0';
        for (; *text && (quote || !strchr(blanks, *text)); text++) {
            if (*text == '\\' && (is_posix ? text[1] != '\0' : text[1] == '"'))
                buffer_add_char(arena, &word, *++text);
            else if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || (*text == '\'' && is_posix)))
                quote = *text;
            else
                buffer_add_char(arena, &word, *text);
        }
        if (quote)
            return false;
        strlist_push(arena, words, buffer_text(&word));
    }
    return true;
}

bool words_from_variable(Arena *arena, const char *text, StrList *words)
{
    return split(arena, text, " \t", false, words);
}

static bool is_plain(const char *word, const char *punctuation)
{
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(punctuation, *at))
            return false;
    return *word != '\0';
}

// The C runtime halves a run of backslashes only when a quote follows it.
static const char *quote_for_windows(Arena *arena, const char *word)
{
    Buffer quoted = {0};
    for (const char *at = word; *at; at++) {
        char after_run = at[strspn(at, "\\")];
        if (*at == '"' || (*at == '\\' && (after_run == '"' || after_run == '\0')))
            buffer_add_char(arena, &quoted, '\\');
        buffer_add_char(arena, &quoted, *at);
    }
    return str_format(arena, "\"%s\"", buffer_text(&quoted));
}

const char *word_for_shell(Arena *arena, Platform platform, const char *word)
{
    if (platform == PLATFORM_WINDOWS)
        return is_plain(word, "_-+=.,:/\\@") ? word : quote_for_windows(arena, word);
    if (is_plain(word, "_-+=.,:/@%"))
        return word;
    return str_format(arena, "'%s'", str_replace(arena, word, "'", "'\\''"));
}
