// The input is every options file that the line names, so it can include itself.
#include "fuzz.h"

#include "cmdline/job.h"

static const char *file_text;

static const char *read_input(Arena *arena, const char *path, size_t limit, Buffer *contents)
{
    (void)path, (void)limit;
    buffer_add_text(arena, contents, file_text);
    return NULL;
}

void fuzz(Arena *arena, const char *text)
{
    file_text = text;
    for (Platform platform = PLATFORM_POSIX; platform <= PLATFORM_WINDOWS; platform++) {
        Cmdline line = cmdline_parse(arena, platform, STRS("-optf", "f"), NULL, read_input);
        REQUIRE(line.parse_error || !line.is_fatal);
        job_of(&line);
        LIST_EACH (const Arg, arg, line.args)
            option_values(arena, arg->option, arg->value);
    }
}
