#include "os/process.h"

#include "os/platform.h"

#include <signal.h>
#include <uv.h>

enum {
    CHUNK_SIZE = 16384,
    LARGEST_CAPTURE = 4 << 20,
    QUIET_MILLISECONDS = 25,
    GRACE_MILLISECONDS = 500
};

#ifdef _WIN32
static const int stop_signals[] = {SIGINT, SIGBREAK, SIGHUP};
#else
static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#endif

typedef struct Child Child;

// One of the child's output streams, on its way to the sink.
typedef struct {
    uv_pipe_t pipe; // first, so that libuv's pointer to it is a pointer to the channel
    Stream stream;
    int file;
} Channel;

struct Child {
    // What the caller chooses.
    OutputSink *sink;
    void *context;
    bool is_background, blocks_later_signals;

    uv_loop_t loop;
    ProcessTree tree;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    Channel channels[2];
    int open_channels;
    bool is_running, has_new_output;
    int received_signal;
    Exit exit;
    char *chunk;
};

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void finish(Child *child)
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (child->received_signal && child->blocks_later_signals)
            platform_block_signal(stop_signals[i]);
    uv_walk(&child->loop, close_handle, NULL);
}

static void finish_if_done(Child *child)
{
    if (!child->is_running && child->open_channels == 0)
        finish(child);
}

static void provide_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    Child *child = handle->loop->data;
    *buffer = uv_buf_init(child->chunk, CHUNK_SIZE);
}

static void on_tick(uv_timer_t *timer)
{
    Child *child = timer->loop->data;
    child->sink(child->context, STREAM_ERR, "", 0);
}

// After a hangup libuv takes any short read for the last one, but a terminal gives 4 KiB at a time.
static void drain_terminal(Child *child, const Channel *channel)
{
    size_t count;
    while ((count = platform_read_terminal(channel->file, child->chunk, CHUNK_SIZE)) &&
           child->sink(child->context, channel->stream, child->chunk, count))
        continue;
}

static void on_output(uv_stream_t *pipe, ssize_t count, const uv_buf_t *buffer)
{
    Child *child = pipe->loop->data;
    const Channel *channel = (Channel *)pipe;
    child->has_new_output = true;
    if (!uv_is_active((uv_handle_t *)&child->timer))
        uv_timer_start(&child->timer, on_tick, PROCESS_TICK_MILLISECONDS, 0);
    if (count == 0 ||
        (count > 0 && child->sink(child->context, channel->stream, buffer->base, (size_t)count)))
        return;
    if (count < 0)
        drain_terminal(child, channel);
    close_handle((uv_handle_t *)pipe, NULL);
    child->open_channels--;
    finish_if_done(child);
}

// A server that the child left running may hold its streams open, so silence also ends them.
static void on_quiet_check(uv_timer_t *timer)
{
    Child *child = timer->loop->data;
    if (!child->has_new_output)
        child->open_channels = 0;
    child->has_new_output = false;
    finish_if_done(child);
}

static void on_exit_of_child(uv_loop_t *loop, int64_t status, int signal_number)
{
    Child *child = loop->data;
    child->exit.status = status;
    child->exit.signal = signal_number;
    child->is_running = false;
    child->has_new_output = true;
    uv_timer_start(&child->timer, on_quiet_check, QUIET_MILLISECONDS, QUIET_MILLISECONDS);
    finish_if_done(child);
}

static void on_timeout(uv_timer_t *timer)
{
    Child *child = timer->loop->data;
    child->exit.has_timed_out = !child->received_signal;
    platform_signal_tree(&child->tree, SIGKILL);
}

static void on_signal(uv_signal_t *handle, int signal_number)
{
    Child *child = handle->loop->data;
    child->received_signal = signal_number;
    if (!child->is_running)
        finish(child);
    else if (platform_current() == PLATFORM_WINDOWS) // the console tells the child, which tidies up
        uv_timer_start(&child->timer, on_timeout, GRACE_MILLISECONDS, 0);
    else if (child->is_background)
        platform_signal_tree(&child->tree, SIGKILL);
    else if (signal_number != SIGINT || !platform_interrupt_was_typed()) // or the child has it
        platform_signal_tree(&child->tree, signal_number);
}

static void watch_signals(Child *child)
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&child->loop, &child->signals[i]);
        if (!platform_ignores_signal(stop_signals[i]))
            uv_signal_start(&child->signals[i], on_signal, stop_signals[i]);
    }
    platform_watch_interrupts();
}

// Returns the descriptor for the child to write to: our own, if no channel can be had.
static int open_channel(Child *child, Stream stream)
{
    int ends[2];
    bool is_terminal = !child->is_background && platform_open_terminal((int)stream, ends);
    if (!is_terminal && uv_pipe(ends, UV_NONBLOCK_PIPE, 0) != 0)
        return (int)stream;
    Channel *channel = &child->channels[child->open_channels++];
    channel->stream = stream;
    channel->file = ends[0];
    uv_pipe_init(&child->loop, &channel->pipe, false);
    uv_pipe_open(&channel->pipe, ends[0]);
    uv_read_start((uv_stream_t *)&channel->pipe, provide_buffer, on_output);
    return ends[1];
}

static void connect_streams(Child *child, const Command *command, uv_stdio_container_t streams[3])
{
    for (int i = 0; i < 3; i++)
        streams[i] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = i};
    if (child->is_background)
        streams[0].flags = UV_IGNORE;
    if (!child->sink)
        return;
    streams[STREAM_ERR].data.fd = open_channel(child, STREAM_ERR);
    // Two streams bound for one place share a channel, which keeps their order.
    if (!child->is_background && platform_is_same_stream(STREAM_OUT, STREAM_ERR))
        streams[STREAM_OUT].data.fd = streams[STREAM_ERR].data.fd;
    else if (!command->keeps_stdout)
        streams[STREAM_OUT].data.fd = open_channel(child, STREAM_OUT);
}

static void close_our_copies(const uv_stdio_container_t streams[3])
{
    for (int i = STREAM_OUT; i <= STREAM_ERR; i++) {
        uv_fs_t request;
        if (streams[i].data.fd > STREAM_ERR && streams[i].data.fd != streams[i - 1].data.fd)
            uv_fs_close(NULL, &request, streams[i].data.fd, NULL);
    }
}

// It has a free element before the first, for platform_spawn.
static char **null_terminated(Arena *arena, StrList list)
{
    const char **items = arena_alloc(arena, (list.count + 2) * sizeof *items);
    for (size_t i = 0; i < list.count; i++)
        items[i + 1] = list.items[i];
    return (char **)items + 1;
}

static StrList assignments(Arena *arena, const Env *env)
{
    StrList list = {0};
    LIST_EACH (const Variable, variable, env->variables)
        strlist_push(arena, &list, str_join(arena, STRS(variable->name, variable->value), "="));
    return list;
}

static int spawn(Arena *arena, Child *child, const Command *command)
{
    uv_stdio_container_t streams[3];
    connect_streams(child, command, streams);
    const char *name = path_name(platform_current(), command->argv.items[0]);
    bool is_cmd = str_equal_ignoring_case(name, "cmd.exe");
    uv_process_options_t options = {
        .file = command->argv.items[0],
        .args = null_terminated(arena, command->argv),
        .env = null_terminated(arena, assignments(arena, &command->env)),
        .cwd = command->env.platform == PLATFORM_WINDOWS ? command->env.folder : NULL,
        .flags = (child->is_background ? UV_PROCESS_DETACHED : 0U) |
                 (is_cmd ? UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS : 0U),
        .stdio = streams,
        .stdio_count = COUNT_OF(streams),
    };
    child->tree.on_exit = on_exit_of_child;
    int result = platform_spawn(&child->loop, &child->tree, options);
    close_our_copies(streams);
    return result;
}

static void wait_for(Child *child, unsigned timeout_seconds)
{
    if (timeout_seconds)
        uv_timer_start(&child->timer, on_timeout, (uint64_t)timeout_seconds * 1000, 0);
    uv_run(&child->loop, UV_RUN_DEFAULT);
    if (child->received_signal && platform_current() == PLATFORM_WINDOWS)
        platform_signal_tree(&child->tree, SIGKILL);
    platform_release_tree(&child->tree);
}

static Exit supervise(Arena *arena, Child *child, const Command *command)
{
    int result = uv_loop_init(&child->loop);
    if (result != 0)
        return (Exit){.start_failure = uv_strerror(result)};
    child->loop.data = child;
    uv_timer_init(&child->loop, &child->timer);
    watch_signals(child);

    result = spawn(arena, child, command);
    child->is_running = result == 0;
    if (child->is_running) {
        wait_for(child, command->timeout_seconds);
    } else {
        child->exit.start_failure = uv_strerror(result);
        uv_walk(&child->loop, close_handle, NULL);
        uv_run(&child->loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&child->loop);
    child->exit.was_interrupted = child->received_signal != 0;
    return child->exit;
}

bool exit_is_success(Exit exit)
{
    return !exit.start_failure && exit.status == 0 && exit.signal == 0;
}

Exit process_run(Arena *arena, const Command *command, OutputSink *sink, void *context)
{
    Child child = {sink, context, .is_background = command->timeout_seconds > 0,
                   command->blocks_later_signals};
    char chunk[CHUNK_SIZE]; // not zeroed, since most children print nothing
    child.chunk = chunk;
    Exit exit = supervise(arena, &child, command);
    if (child.is_background && child.received_signal)
        platform_raise(child.received_signal);
    return exit;
}

typedef struct {
    Arena *arena;
    Buffer out, err;
} Capture;

static bool collect(void *context, Stream stream, const char *bytes, size_t count)
{
    Capture *capture = context;
    Buffer *buffer = stream == STREAM_OUT ? &capture->out : &capture->err;
    buffer_add(capture->arena, buffer, bytes, count);
    return buffer->count < LARGEST_CAPTURE;
}

Exit process_capture(Arena *arena, Command command, unsigned timeout_seconds, const char **output)
{
    Capture capture = {.arena = arena};
    command.timeout_seconds = timeout_seconds;
    Exit exit = process_run(arena, &command, collect, &capture);
    const char *out = command.writes_utf16 ? platform_text_of_utf16(arena, &capture.out)
                                           : buffer_text(&capture.out);
    *output = str_format(arena, "%s%s", out, buffer_text(&capture.err));
    return exit;
}
