#include "cmdline/scratch.h"

#include "cmdline/host_flags.h"
#include "cmdline/job.h"

#define FLAGS_WITH_PATH "-MF -MT -MQ -Map --Map -o"
#define FLAGS_THAT_WRITE                                                                           \
    FLAGS_WITH_PATH                                                                                \
    " -M -MM -MD -MMD -MP -MF* -o*.* -o*/* -Wp,-M* -Wl,-Map* -Map=* --Map=* -a*=* "                \
    "-Wa,-a*=* -save-temps* -fdump-* -fopt-info*=* --dependency-file* --out-implib* "              \
    "/Fa* /Fd* /Fe* /Fo* /Fp* /Yc* /Zi /ZI /MAP* /OUT:* /PDB:* /IMPLIB:*"

// An argument takes one edit at a time.
static bool drop_one_host_flag(Arena *arena, Cmdline *line)
{
    HostFlags flags = host_flags_with_linker(arena, line);
    const HostFlag *flag = host_flags_find(flags, FLAGS_THAT_WRITE);
    if (!flag)
        return false;
    // The rest of such a list cannot stand alone.
    if (str_matches_any(flag->arg->value, "-Wl,* -Wp,* -Wa,* -Wl\\,* -Wp\\,* -Wa\\,*")) {
        cmdline_remove(arena, line, flag->arg);
        cmdline_commit(arena, line);
        return true;
    }
    size_t index = (size_t)(flag - flags.items);
    for (int count = str_matches_any(flag->text, FLAGS_WITH_PATH) ? 2 : 1;
         count > 0 && index < flags.count; count--) {
        host_flags_replace(arena, line, &flags.items[index], "");
        cmdline_commit(arena, line);
        flags = host_flags_with_linker(arena, line);
    }
    return true;
}

void scratch_redirect(Arena *arena, Cmdline *line, const char *folder)
{
    bool has_one_output = cmdline_has(line, OPTION_OUTPUT_FILE) || cmdline_has(line, OPTION_LIB) ||
                          job_of(line).phase >= PHASE_DEVICE_LINK;
    LIST_EACH (Arg, arg, line->args)
        if (options[arg->option].has_effect)
            cmdline_remove(arena, line, arg);
    cmdline_add(arena, line,
                has_one_output ? STRS("-o", path_join(arena, line->platform, folder, "output"))
                               : STRS("-odir", folder));
    cmdline_commit(arena, line);
    while (drop_one_host_flag(arena, line))
        continue;
}
