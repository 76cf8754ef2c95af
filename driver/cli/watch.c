#include "cli/watch.h"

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

static void end_line(Watch *watch, WatchedStream *line)
{
    line->text[line->length] = '\0';
    remember_line(watch, line);
    LIST_EACH (const char *, symptom, watch->symptoms) {
        if (watch->evidence.count < MOST_EVIDENCE && str_matches(line->text, *symptom)) {
            watch->is_holding |= watch->evidence.count == 0;
            strlist_push(watch->arena, &watch->evidence,
                         str_slice(watch->arena, line->text, line->length));
            break;
        }
    }
    line->length = 0;
}

bool watch_relay(void *context, Stream stream, const char *bytes, size_t count)
{
    Watch *watch = context;
    WatchedStream *watched = &watch->streams[stream - STREAM_OUT];
    size_t live = 0; // the bytes before the line that started the hold
    for (size_t i = 0; i < count; i++) {
        add_to_line(watched, bytes[i]);
        if (bytes[i] == '\n')
            end_line(watch, watched);
        if (!watch->is_holding && (bytes[i] == '\n' || i + 1 == count))
            live = i + 1;
    }
    bool is_open = stream_write(stream, bytes, live);
    if (live < count)
        buffer_add(watch->arena, &watched->held, bytes + live, count - live);
    if (watched->held.count > MOST_HELD_BYTES)
        watch_release(watch);
    return is_open;
}

void watch_release(Watch *watch)
{
    watch->is_holding = false;
    for (Stream stream = STREAM_OUT; stream <= STREAM_ERR; stream++) {
        Buffer *held = &watch->streams[stream - STREAM_OUT].held;
        stream_write(stream, held->items, held->count);
        held->count = 0;
    }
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
