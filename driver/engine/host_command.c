#include "engine/host_command.h"

#include "cmdline/job.h"

StrList host_command_as_nvcc(Arena *arena, StrList argv)
{
    StrList words = {0};
    for (size_t i = 1; i < argv.count; i++) {
        const char *word = argv.items[i];
        bool has_next = i + 1 < argv.count;
        if (str_matches_any(word, "-o -MF -MT") && has_next)
            strlist_extend(arena, &words, STRS(word, argv.items[++i]));
        else if (str_matches_any(word, "/dev/fd/* /proc/self/fd/*")) // a pipe cannot be read twice
            strlist_push(arena, &words, "-");
        else if (str_matches_any(word, "-std=* --std=* -ansi"))
            strlist_extend(arena, &words, STRS("-Xcompiler", "-std=c++"));
        else if (str_matches_any(word, "-c -S -fsyntax-only"))
            strlist_push(arena, &words, "-c");
        else if (str_matches_any(word, "-E -M -MM - /dev/stdin") ||
                 (*word != '-' && str_matches_any(word, NVCC_INPUTS " *.C *.c++ @*")))
            strlist_push(arena, &words, word);
    }
    return words;
}

// Our headers must be found first, and a library must follow the objects that need it.
StrList host_command_render(Arena *arena, StrList argv, const Cmdline *line, const char *shim_dir)
{
    StrList first = {0}, last = {0};
    strlist_push(arena, &first, argv.items[0]);
    LIST_EACH (const Arg, arg, line->args) {
        StrList *place = NULL;
        if (arg->option == OPTION_INCLUDE_PATH || arg->option == OPTION_STD ||
            arg->option == OPTION_PRE_INCLUDE)
            place = &first;
        else if (arg->option == OPTION_SYSTEM_INCLUDE || arg->option == OPTION_LIBRARY_PATH ||
                 arg->option == OPTION_LIBRARY || arg->option == OPTION_LINKER_OPTIONS ||
                 (arg->option == OPTION_INPUT && str_starts_with(arg->value, shim_dir)))
            place = &last;
        for (size_t i = 0; place && i < arg->word_count; i++)
            strlist_push(arena, place, arg->words[i].text);
    }
    strlist_extend(arena, &first, (StrList){argv.items + 1, argv.count - 1});
    strlist_extend(arena, &first, last);
    return first;
}
