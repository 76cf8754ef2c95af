#include "cli/watch.h"

#include <string.h>

enum { MOST_HELD_BYTES = 1 << 20, MOST_EVIDENCE = 256 };

static void add_to_line(WatchedStream *line, char character)
{
    if (character == '\033')
        line->escape = ESCAPE_BEGUN;
    else if (line->escape == ESCAPE_BEGUN)
        line->escape = character == '[' ? ESCAPE_PARAMETERS : ESCAPE_NONE;
    else if (line->escape == ESCAPE_PARAMETERS)
        line->escape = character >= '@' ? ESCAPE_NONE : ESCAPE_PARAMETERS;
    else if (character != '\r' && character != '\n' && line->length + 1 < sizeof line->text)
        line->text[line->length++] = character;
}

static void remember_line(Watch *watch, const WatchedStream *line)
{
    Buffer *pages = watch->pages;
    if (pages[2].count >= WATCH_PAGE_BYTES) {
        Buffer oldest = pages[1];
        pages[1] = pages[2];
        pages[2] = (Buffer){oldest.items, 0, oldest.capacity};
    }
    Buffer *page = pages[0].count < WATCH_PAGE_BYTES ? &pages[0] : &pages[2];
    buffer_add(watch->arena, page, line->text, line->length);
    buffer_add_char(watch->arena, page, '\n');
}

static LetterPairs pairs_of(const char *text)
{
    LetterPairs pairs = {0};
    for (const unsigned char *at = (const unsigned char *)text; at[0] && at[1]; at++) {
        unsigned bit = (at[0] * 37U + at[1]) % 256;
        if (at[0] != '*' && at[1] != '*')
            pairs.bits[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    return pairs;
}

// There are hundreds of symptoms, and a line can fit only those whose pairs it has.
static bool is_symptom(Watch *watch, const char *line)
{
    for (size_t i = watch->pairs.count; i < watch->symptoms.count; i++)
        LIST_PUSH(watch->arena, &watch->pairs, pairs_of(watch->symptoms.items[i]));
    LetterPairs present = pairs_of(line);
    for (size_t i = 0; i < watch->symptoms.count; i++) {
        uint64_t absent = 0;
        for (size_t word = 0; word < COUNT_OF(present.bits); word++)
            absent |= watch->pairs.items[i].bits[word] & ~present.bits[word];
        if (!absent && str_matches(line, watch->symptoms.items[i]))
            return true;
    }
    return false;
}

static void end_line(Watch *watch, WatchedStream *line)
{
    line->text[line->length] = '\0';
    remember_line(watch, line);
    if (watch->evidence.count < MOST_EVIDENCE && is_symptom(watch, line->text)) {
        watch->is_holding |= watch->evidence.count == 0;
        strlist_push(watch->arena, &watch->evidence,
                     str_slice(watch->arena, line->text, line->length));
    }
    line->length = 0;
}

// "k.cpp: In function 'f':" belongs to the line after it.
static bool leads_in(const WatchedStream *line)
{
    return line->length && strchr(":,", line->text[line->length - 1]);
}

static bool pass_on(Watch *watch, Stream stream, size_t count)
{
    Buffer *held = &watch->streams[stream - STREAM_OUT].held;
    if (!count)
        return true;
    bool is_open = stream_write(stream, held->items, count);
    held->count -= count;
    memmove(held->items, held->items + count, held->count);
    return is_open;
}

bool watch_relay(void *context, Stream stream, const char *bytes, size_t count)
{
    Watch *watch = context;
    WatchedStream *watched = &watch->streams[stream - STREAM_OUT];
    size_t start = watched->held.count, ready = 0;
    buffer_add(watch->arena, &watched->held, bytes, count);
    for (size_t i = 0; i < count; i++) {
        add_to_line(watched, bytes[i]);
        if (bytes[i] != '\n')
            continue;
        bool is_complete = !leads_in(watched);
        end_line(watch, watched);
        if (is_complete && !watch->is_holding)
            ready = start + i + 1;
    }
    bool is_open = pass_on(watch, stream, ready);
    if ((!count && (!watch->is_holding || watch->may_run_program)) ||
        watched->held.count > MOST_HELD_BYTES)
        is_open &= watch_release(watch);
    return is_open;
}

bool watch_release(Watch *watch)
{
    bool is_open = true;
    watch->is_holding = false;
    for (Stream stream = STREAM_OUT; stream <= STREAM_ERR; stream++)
        is_open &= pass_on(watch, stream, watch->streams[stream - STREAM_OUT].held.count);
    return is_open;
}

void watch_finish(Watch *watch)
{
    for (size_t i = 0; i < COUNT_OF(watch->streams); i++)
        if (watch->streams[i].length)
            end_line(watch, &watch->streams[i]);
}

StrList watch_lines(const Watch *watch)
{
    StrList lines = {0};
    for (size_t i = 0; i < COUNT_OF(watch->pages); i++)
        strlist_extend(watch->arena, &lines,
                       str_split(watch->arena, buffer_text(&watch->pages[i]), "\n"));
    return lines;
}
