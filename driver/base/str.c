#include "base/str.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

bool str_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool is_same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool str_equal_ignoring_case(const char *a, const char *b)
{
    for (; *a && is_same_letter(*a, *b); a++)
        b++;
    return *a == *b;
}

bool str_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool str_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && str_equal(text + length - suffix_length, suffix);
}

bool str_contains(const char *text, const char *part)
{
    return strstr(text, part) != NULL;
}

bool str_is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

static bool matches_span(const char *text, const char *pattern, const char *end)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            star_end = text;
            if (pattern == end)
                return true;
        } else if (pattern < end && *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star && (star_end = strchr(star_end + 1, *after_star))) {
            pattern = after_star;
            text = star_end;
        } else {
            return false;
        }
    }
    return pattern + strspn(pattern, "*") == end;
}

bool str_matches(const char *text, const char *pattern)
{
    return matches_span(text, pattern, pattern + strlen(pattern));
}

bool str_matches_any(const char *text, const char *patterns)
{
    for (const char *end = patterns; *patterns; patterns = end + strspn(end, " "))
        if (matches_span(text, patterns, end = patterns + strcspn(patterns, " ")))
            return true;
    return false;
}

bool str_is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 128)
        text++;
    return !*text;
}

const char *str_after(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);
    return found ? found + strlen(marker) : NULL;
}

const char *str_slice(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

const char *str_until(Arena *arena, const char *text, const char *stops)
{
    return str_slice(arena, text, strcspn(text, stops));
}

const char *str_lower(Arena *arena, const char *text)
{
    char *lower = arena_copy(arena, text, strlen(text) + 1);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

const char *str_trim(Arena *arena, const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return str_slice(arena, text, length);
}

const char *str_unquote(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    bool is_quoted = length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0];
    return is_quoted ? str_slice(arena, text + 1, length - 2) : text;
}

const char *str_replace(Arena *arena, const char *text, const char *old, const char *new)
{
    Buffer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add(arena, &result, text, (size_t)(found - text));
        buffer_add_text(arena, &result, new);
    }
    buffer_add_text(arena, &result, text);
    return buffer_text(&result);
}

const char *str_format(Arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *text = str_vformat(arena, format, values);
    va_end(values);
    return text;
}

const char *str_vformat(Arena *arena, const char *format, va_list values)
{
    char first_try[1024]; // measuring alone takes several times as long as formatting
    va_list copy;
    va_copy(copy, values);
    size_t size = (size_t)vsnprintf(first_try, sizeof first_try, format, copy) + 1;
    va_end(copy);
    if (size <= sizeof first_try)
        return arena_copy(arena, first_try, size);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, values);
    return text;
}

const char *str_hash(Arena *arena, const char *text)
{
    return str_format(arena, "%016" PRIx64, (uint64_t)XXH3_64bits(text, strlen(text)));
}

StrList str_split(Arena *arena, const char *text, const char *separators)
{
    StrList pieces = {0};
    while (*(text += strspn(text, separators))) {
        strlist_push(arena, &pieces, str_until(arena, text, separators));
        text += strcspn(text, separators);
    }
    return pieces;
}

const char *str_join(Arena *arena, StrList list, const char *separator)
{
    size_t size = 1;
    LIST_EACH (const char *, item, list)
        size += strlen(*item) + strlen(separator);
    Buffer joined = {arena_reserve(arena, size), 0, size};
    for (size_t i = 0; i < list.count; i++) {
        buffer_add_text(arena, &joined, i ? separator : "");
        buffer_add_text(arena, &joined, list.items[i]);
    }
    return buffer_text(&joined);
}

const char *str_summarize(Arena *arena, StrList list)
{
    enum { MOST_LISTED = 8 };
    size_t more = list.count > MOST_LISTED ? list.count - MOST_LISTED : 0;
    list.count -= more;
    const char *text = str_join(arena, list, ", ");
    return more ? str_format(arena, "%s and %zu more", text, more) : text;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Levenshtein's distance, one row of its table at a time.
static size_t edit_distance(Arena *arena, const char *a, const char *b)
{
    size_t length = strlen(b);
    size_t *row = arena_alloc(arena, (length + 1) * sizeof *row);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t substituted = diagonal + !is_same_letter(*a, b[j - 1]);
            diagonal = row[j];
            row[j] = smaller(substituted, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *str_nearest(Arena *arena, const char *text, StrList choices)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    LIST_EACH (const char *, choice, choices) {
        bool is_part = strlen(text) > 2 && str_contains(*choice, text);
        size_t distance = is_part ? 1 : edit_distance(arena, text, *choice);
        if (distance < least) {
            least = distance;
            nearest = *choice;
        }
    }
    return nearest;
}

void strlist_push(Arena *arena, StrList *list, const char *text)
{
    LIST_PUSH(arena, list, text);
}

void strlist_extend(Arena *arena, StrList *list, StrList more)
{
    if (!more.count)
        return;
    list->items = list_reserve(arena, list->items, list->count, more.count, &list->capacity,
                               sizeof *list->items);
    LIST_EACH (const char *, text, more)
        list->items[list->count++] = *text;
}

bool strlist_add_once(Arena *arena, StrList *list, const char *text)
{
    bool is_new = !strlist_contains(*list, text);
    if (is_new)
        strlist_push(arena, list, text);
    return is_new;
}

const char *strlist_find(StrList list, const char *patterns)
{
    LIST_EACH (const char *, item, list)
        if (str_matches_any(*item, patterns))
            return *item;
    return NULL;
}

bool strlist_contains(StrList list, const char *text)
{
    LIST_EACH (const char *, item, list)
        if (str_equal(*item, text))
            return true;
    return false;
}

bool strlist_equal(StrList a, StrList b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!str_equal(a.items[i], b.items[i]))
            return false;
    return a.count == b.count;
}

void buffer_add(Arena *arena, Buffer *buffer, const char *bytes, size_t count)
{
    buffer->items =
        list_reserve(arena, buffer->items, buffer->count, count + 1, &buffer->capacity, 1);
    if (count) // an empty buffer's bytes are NULL, which memcpy must not get
        memcpy(buffer->items + buffer->count, bytes, count);
    buffer->count += count;
    buffer->items[buffer->count] = '\0';
}

void buffer_add_char(Arena *arena, Buffer *buffer, char character)
{
    buffer_add(arena, buffer, &character, 1);
}

void buffer_add_text(Arena *arena, Buffer *buffer, const char *text)
{
    buffer_add(arena, buffer, text, strlen(text));
}

const char *buffer_text(const Buffer *buffer)
{
    return buffer->count ? buffer->items : "";
}
