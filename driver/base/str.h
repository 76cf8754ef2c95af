// Strings are UTF-8, end in NUL, and never change once made.
#pragma once

#include "base/list.h"

#include <stdarg.h>
#include <stdbool.h>

// To mingw's gcc, plain printf means Microsoft's, and mingw links its own.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF gnu_printf
#else
#define PRINTF printf
#endif
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(PRINTF, format_at, values_at)))

typedef LIST(const char *) StrList;

// A list of the strings given, which lives as long as the enclosing block.
#define STRS(...)                                                                                  \
    ((StrList){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0})

// A string under construction.
typedef LIST(char) Buffer;

bool str_equal(const char *a, const char *b);
bool str_equal_ignoring_case(const char *a, const char *b);
bool str_starts_with(const char *text, const char *prefix);
bool str_ends_with(const char *text, const char *suffix);
bool str_contains(const char *text, const char *part);
bool str_is_number(const char *text);
// Whether all of `text` matches `pattern`, in which * stands for any run of characters.
bool str_matches(const char *text, const char *pattern);
// The same, for any of `patterns`, which have spaces between.
bool str_matches_any(const char *text, const char *patterns);
bool str_is_ascii(const char *text);
// What follows the first `marker` in `text`, or NULL.
const char *str_after(const char *text, const char *marker);

const char *str_slice(Arena *arena, const char *text, size_t length);
// The start of `text`, up to the first of the characters in `stops`.
const char *str_until(Arena *arena, const char *text, const char *stops);
// Of ASCII letters alone, so that the length stays.
const char *str_lower(Arena *arena, const char *text);
const char *str_trim(Arena *arena, const char *text);
// Takes off one pair of single or double quotes that encloses all of `text`.
const char *str_unquote(Arena *arena, const char *text);
const char *str_replace(Arena *arena, const char *text, const char *old, const char *new);
const char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *str_vformat(Arena *arena, const char *format, va_list values) PRINTF_LIKE(2, 0);

// Sixteen hex digits.
const char *str_hash(Arena *arena, const char *text);

// Cuts at each of the characters in `separators`, and leaves out empty pieces.
StrList str_split(Arena *arena, const char *text, const char *separators);
const char *str_join(Arena *arena, StrList list, const char *separator);
// "-a, -b and 9 more", for messages.
const char *str_summarize(Arena *arena, StrList list);
// The choice that `text` is most likely a misspelling of. There must be at least one.
const char *str_nearest(Arena *arena, const char *text, StrList choices);

void strlist_push(Arena *arena, StrList *list, const char *text);
void strlist_extend(Arena *arena, StrList *list, StrList more);
// Returns whether `text` was new to the list, and so was added.
bool strlist_add_once(Arena *arena, StrList *list, const char *text);
// The first item that matches one of the patterns for str_matches_any, or NULL.
const char *strlist_find(StrList list, const char *patterns);
bool strlist_contains(StrList list, const char *text);
bool strlist_equal(StrList a, StrList b);

void buffer_add(Arena *arena, Buffer *buffer, const char *bytes, size_t count);
void buffer_add_char(Arena *arena, Buffer *buffer, char character);
void buffer_add_text(Arena *arena, Buffer *buffer, const char *text);
const char *buffer_text(const Buffer *buffer);
