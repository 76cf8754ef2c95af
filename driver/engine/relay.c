#include "engine/relay.h"

#include <string.h>

// docs/limits.md states the last two.
enum { MOST_DELAYED = 64 << 10, MOST_KEPT = 2 << 20, MOST_HELD = 64 << 20 };

static RelayedStream *stream_of(Relay *relay, Stream stream)
{
    return &relay->streams[stream - STREAM_OUT];
}

// After a failed write the child goes on, as it would have: a compiler ignores a full stderr.
static bool write_out(Relay *relay, Stream stream, const char *bytes, size_t count)
{
    RelayedStream *relayed = stream_of(relay, stream);
    if (count && !relayed->has_no_reader) {
        WriteResult result = stream_write(stream, bytes, count);
        relay->has_failed_write |= result != WRITE_DONE;
        relayed->has_no_reader = result == WRITE_NO_READER;
    }
    return !relayed->has_no_reader;
}

static bool show_until(Relay *relay, Stream stream, size_t end)
{
    RelayedStream *relayed = stream_of(relay, stream);
    Buffer *bytes = &relayed->bytes;
    if (end <= relayed->shown)
        return true;
    bool has_reader = write_out(relay, stream, bytes->items + relayed->shown, end - relayed->shown);
    relayed->shown = end;
    if (end > MOST_KEPT) { // so that memory stays flat
        bytes->count -= end;
        memmove(bytes->items, bytes->items + end, bytes->count);
        relayed->shown = relayed->scanned = 0;
    }
    return has_reader;
}

// A line without its end counts only at a tick, and is searched again later.
static bool has_error(RelayedStream *relayed, bool is_tick)
{
    const char *text = relayed->bytes.items;
    while (relayed->scanned < relayed->bytes.count) {
        const char *start = text + relayed->scanned;
        size_t left = relayed->bytes.count - relayed->scanned;
        const char *end = memchr(start, '\n', left);
        if (!end)
            return is_tick && output_is_error_line(start, left);
        if (output_is_error_line(start, (size_t)(end - start)))
            return true;
        relayed->scanned = (size_t)(end + 1 - text);
    }
    return false;
}

static void tick(Relay *relay)
{
    if (has_error(stream_of(relay, STREAM_OUT), true) ||
        has_error(stream_of(relay, STREAM_ERR), true))
        relay->mode = RELAY_HOLD;
    for (Stream stream = STREAM_OUT; stream <= STREAM_ERR && relay->mode != RELAY_HOLD; stream++)
        show_until(relay, stream, stream_of(relay, stream)->bytes.count);
}

bool relay_receive(Relay *relay, Stream stream, const char *bytes, size_t count)
{
    RelayedStream *relayed = stream_of(relay, stream);
    buffer_add(relay->arena, &relayed->bytes, bytes, count);
    if (relay->mode == RELAY_UNTIL_ERROR && !count)
        tick(relay);
    else if (relay->mode == RELAY_UNTIL_ERROR && has_error(relayed, false))
        relay->mode = RELAY_HOLD;

    size_t waiting = relayed->bytes.count - relayed->shown;
    if (relay->mode == RELAY_HOLD && waiting > MOST_HELD)
        relay_release(relay);
    if (relay->mode == RELAY_UNTIL_ERROR && waiting > MOST_DELAYED)
        return show_until(relay, stream,
                          relayed->scanned > relayed->shown ? relayed->scanned
                                                            : relayed->bytes.count);
    return relay->mode != RELAY_LIVE || show_until(relay, stream, relayed->bytes.count);
}

void relay_release(Relay *relay)
{
    relay->mode = RELAY_LIVE;
    for (Stream stream = STREAM_OUT; stream <= STREAM_ERR; stream++) {
        RelayedStream *relayed = stream_of(relay, stream);
        if (relayed->shown == relayed->bytes.count)
            continue;
        Buffer held = {relayed->bytes.items + relayed->shown,
                       relayed->bytes.count - relayed->shown};
        if (relay->shown_before.count)
            held = output_without(relay->arena, held, relay->shown_before);
        write_out(relay, stream, held.items, held.count);
        relayed->shown = relayed->bytes.count;
    }
}

static Output read_streams(const Relay *relay, bool is_shown_only)
{
    Output all = {0};
    for (size_t i = 0; i < COUNT_OF(relay->streams); i++) {
        const RelayedStream *relayed = &relay->streams[i];
        size_t count = is_shown_only ? relayed->shown : relayed->bytes.count;
        output_extend(relay->arena, &all,
                      output_read(relay->arena, buffer_text(&relayed->bytes), count));
    }
    return all;
}

Output relay_output(const Relay *relay)
{
    return read_streams(relay, false);
}

Output relay_shown(const Relay *relay)
{
    return read_streams(relay, true);
}
