// What Windows and Visual Studio hand us: a raw command line, vswhere's list, cl.exe's banner, the
// output of `set`, and the headers that check versions.
#include "fuzz.h"

#include "base/winline.h"
#include "cmdline/host_flags.h"
#include "cmdline/words.h"
#include "facts/msvc/msvc.h"

#include <string.h>

static void read_as_line(Arena *arena, const char *text)
{
    REQUIRE(strlen(winline_close_folders(arena, text)) == strlen(text));
    StrList again = winline_split(arena, word_for_shell(arena, PLATFORM_WINDOWS, text));
    REQUIRE(strlist_equal(again, STRS(text)));

    Cmdline line = cmdline_parse(arena, PLATFORM_WINDOWS, STRS("-Xcompiler", text), NULL, no_file);
    HostFlags flags = host_flags_of(arena, &line);
    host_flags_pdb(flags);
    LIST_EACH (const HostFlag, flag, flags)
        REQUIRE(flag->start < flag->end && flag->end <= strlen(text));
}

void fuzz(Arena *arena, const char *text)
{
    read_as_line(arena, text);
    toolset_number(toolset_read_banner(text));
    msvc_toolkit_refuses(arena, text, 1929);
    msvc_stl_needs(arena, text, (Version){12, 4, 0});

    Env env = {PLATFORM_WINDOWS};
    StrList installations = toolset_read_installations(arena, text);
    LIST_EACH (const char *, folder, installations) {
        Toolset toolset = toolset_at(arena, *folder);
        toolset_version_from_path(&toolset);
        REQUIRE(!toolset.home || (toolset.host && toolset.target));
        if (toolset.home)
            toolset_enter(arena, &toolset, toolset_read_variables(arena, text), &env);
    }
}
