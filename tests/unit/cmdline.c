#include "support.h"

#include "cmdline/job.h"
#include "cmdline/words.h"

#include <string.h>

static const char *value_of(const char *words, OptionId option)
{
    Cmdline line = parse_line(words, NULL);
    const Arg *arg = cmdline_last(&line, option);
    return arg ? arg->value : "(absent)";
}

static StrList texts_of(const Cmdline *line)
{
    Env env = {0};
    Cmdline flat = *line;
    flat.is_flattened = true;
    return cmdline_render(arena, (StrList){0}, &flat, &env);
}

Test(options, are_sorted_for_the_binary_search)
{
    for (int id = FIRST_OPTION + 1; id < OPTION_COUNT; id++)
        cr_expect_lt(strcmp(options[id - 1].short_name, options[id].short_name), 0, "%s",
                     options[id].short_name);
}

Test(options, are_found_by_both_names)
{
    for (int id = FIRST_OPTION; id < OPTION_COUNT; id++) {
        const char *value;
        cr_expect_eq(option_find(str_format(arena, "-%s", options[id].short_name), &value), id);
        cr_expect_eq(option_find(str_format(arena, "--%s", options[id].long_name), &value), id);
    }
}

Test(options, take_a_value_in_each_form)
{
    const char *forms[] = {"-I inc", "-Iinc", "-I=inc", "--include-path inc", "--include-path=inc"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        cr_expect_str_eq(value_of(forms[i], OPTION_INCLUDE_PATH), "inc", "%s", forms[i]);
    cr_expect_str_eq(value_of("-ccbing++", OPTION_COMPILER_BINDIR), "(absent)");
}

Test(options, prefer_a_whole_name_to_a_joined_value)
{
    cr_expect_str_eq(value_of("-lineinfo -lib -lm", OPTION_LIBRARY), "m");
    cr_expect_str_eq(value_of("-lineinfo", OPTION_LIBRARY), "(absent)");
}

Test(options, keep_values_that_look_like_flags)
{
    cr_expect_str_eq(value_of("-Xcompiler -G k.cu", OPTION_DEVICE_DEBUG), "(absent)");
    cr_expect_str_eq(value_of("-Xcompiler -G k.cu", OPTION_COMPILER_OPTIONS), "-G");
}

Test(options, split_lists_as_nvcc_does)
{
    EXPECT_WORDS(option_values(arena, OPTION_DEFINE_MACRO, "A,B=1\\,2,,C=\"x,y\""),
                 "A|B=1,2|C=\"x,y\"");
    EXPECT_WORDS(option_values(arena, OPTION_INCLUDE_PATH, "a\\b,\"c,d\""), "a\\b|c,d");
    EXPECT_WORDS(option_values(arena, OPTION_OUTPUT_FILE, "a,b"), "a,b");
}

Test(cmdline, keeps_unknown_words_in_place)
{
    Cmdline line = parse_line("-c --from-the-future=1 k.cu -zzz", NULL);
    cr_expect_eq(line.args.items[1].option, OPTION_UNKNOWN);
    cr_expect_eq(line.args.items[2].option, OPTION_INPUT);
    EXPECT_WORDS(texts_of(&line), "-c|--from-the-future=1|k.cu|-zzz");
}

Test(cmdline, reads_variables_and_nested_files_in_order)
{
    add_file("outer", "-DB -optf inner\r\n-DD");
    add_file("inner", "\"-DC=a b\"");
    Env env = make_env(PLATFORM_POSIX, STRS("NVCC_PREPEND_FLAGS=-DA", "NVCC_APPEND_FLAGS=-DF"));
    Cmdline line = parse_line("--options-file=outer -DE", &env);
    EXPECT_WORDS(texts_of(&line), "-DA|-DB|-DC=a b|-DD|-DE|-DF");
    cr_expect_str_eq(arg_text(arena, cmdline_last(&line, OPTION_DEFINE_MACRO)),
                     "-DF (in NVCC_APPEND_FLAGS)");
}

Test(cmdline, renders_an_untouched_line_as_it_came)
{
    add_file("flags", "-DB");
    Env env = make_env(PLATFORM_POSIX, STRS("NVCC_APPEND_FLAGS=-DF"));
    Cmdline line = parse_line("-optf flags k.cu", &env);
    EXPECT_WORDS(cmdline_render(arena, (StrList){0}, &line, &env), "-optf|flags|k.cu");
    cr_expect_str_eq(env_get(&env, "NVCC_APPEND_FLAGS"), "-DF");
}

Test(cmdline, moves_an_edited_variable_to_argv)
{
    Env env = make_env(PLATFORM_POSIX, STRS("NVCC_APPEND_FLAGS=-ccbin=old -DF"));
    Cmdline line = parse_line("k.cu", &env);
    cmdline_set_value(arena, &line, cmdline_last(&line, OPTION_COMPILER_BINDIR), "a new one");
    cmdline_add(arena, &line, STRS("-G"));
    cmdline_commit(arena, &line);
    EXPECT_WORDS(cmdline_render(arena, (StrList){0}, &line, &env), "k.cu|-G|-ccbin=a new one|-DF");
    cr_expect_null(env_get(&env, "NVCC_APPEND_FLAGS"));
}

Test(cmdline, tells_a_doomed_file_from_an_unreadable_one)
{
    add_file("circle", "-optf circle");
    add_file("quote", "-DA=\"open");
    add_file("short", "-o");
    const char *doomed[] = {"-optf circle", "-optf quote", "-optf short k.o"};
    for (size_t i = 0; i < COUNT_OF(doomed); i++)
        cr_expect(parse_line(doomed[i], NULL).is_fatal, "%s", doomed[i]);
    Cmdline line = parse_line("-optf absent", NULL);
    cr_expect(line.parse_error && !line.is_fatal);
}

Test(words, of_a_file_follow_nvcc_and_not_the_shell)
{
    StrList posix = {0}, windows = {0};
    cr_assert(words_from_options_file(arena, PLATFORM_POSIX, "'a b' #c d\\ e \"f g\"", &posix));
    EXPECT_WORDS(posix, "'a|b'|#c|d e|f g");
    cr_assert(words_from_options_file(arena, PLATFORM_WINDOWS, "-I\"C:\\a b\"", &windows));
    EXPECT_WORDS(windows, "-IC:\\a b");
}

Test(words, are_quoted_for_each_shell)
{
    cr_expect_str_eq(word_for_shell(arena, PLATFORM_POSIX, "-I/a/b"), "-I/a/b");
    cr_expect_str_eq(word_for_shell(arena, PLATFORM_POSIX, "it's $x"), "'it'\\''s $x'");
    cr_expect_str_eq(word_for_shell(arena, PLATFORM_POSIX, ""), "''");
    cr_expect_str_eq(word_for_shell(arena, PLATFORM_WINDOWS, "a b\\"), "\"a b\\\\\"");
}

Test(job, is_read_from_the_line)
{
    const struct {
        const char *words;
        Phase phase;
        bool has_cuda_source;
    } cases[] = {
        {"--version k.cu", PHASE_NONE, true},     {"-c", PHASE_NONE, false},
        {"-E -c k.cu", PHASE_PREPROCESS, true},   {"-ptx k.cu", PHASE_DEVICE_CODE, true},
        {"-c k.cpp", PHASE_COMPILE, false},       {"-x cu -dc k.cpp", PHASE_COMPILE, true},
        {"-dlink k.o", PHASE_DEVICE_LINK, false}, {"k.o -o k.cu", PHASE_LINK, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Cmdline line = parse_line(cases[i].words, NULL);
        Job job = job_of(&line);
        cr_expect_eq(job.phase, cases[i].phase, "%s", cases[i].words);
        cr_expect_eq(job.has_cuda_source, cases[i].has_cuda_source, "%s", cases[i].words);
    }
}
