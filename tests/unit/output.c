// The reader of what nvcc and its tools print.
#include "support.h"

#include "facts/output.h"

#include <string.h>

static Output read_text(const char *text)
{
    return output_read(arena, text, strlen(text));
}

static const Message *only_message(const char *text)
{
    Output output = read_text(text);
    cr_assert_eq(output.count, 1, "%s", text);
    return output.items;
}

static void expect_kind(MessageKind kind, StrList lines)
{
    LIST_EACH (const char *, line, lines) {
        cr_expect_eq(only_message(*line)->kind, kind, "%s", *line);
        cr_expect_eq(output_is_error_line(*line, strlen(*line)), kind == MESSAGE_ERROR, "%s",
                     *line);
    }
}

Test(output, knows_the_errors_of_each_tool)
{
    expect_kind(MESSAGE_ERROR,
                STRS("k.cu(3): error: expected a \";\"", "k.cu(3): catastrophic error: no memory",
                     "k.cpp:3:1: fatal error: a.h: No such file or directory",
                     "\033[01mk.cpp:3:1:\033[m\033[K \033[01;31merror: \033[mexpected\r\n",
                     "nvcc fatal   : Unknown option '-x'", "nvlink error   : Undefined reference",
                     "k.s:9: Error: no such instruction", "/usr/bin/ld: cannot find -lz",
                     "k.c:(.text+0x5): undefined reference to `f'",
                     "k.cpp(3): Fehler C2065: \"n\": nichtdeklarierter Bezeichner",
                     "LINK : schwerwiegender Fehler LNK1104: Datei", "cl : erreur D8037 : fichier",
                     "k.cpp:3:2: error: #error a: warning"));
}

Test(output, takes_warnings_notes_and_context_for_remarks)
{
    expect_kind(MESSAGE_REMARK,
                STRS("k.cu(3): warning #177-D: variable \"error\" was never referenced",
                     "k.cpp:3:2: warning: #warning a: error: b", "k.cpp:1:6: note: declared here",
                     "nvcc warning : incompatible redefinition", "ptxas info    : 0 bytes gmem",
                     "k.cpp: In function 'void error()':", "In file included from k.cu:1,",
                     "/usr/bin/ld: k.o: warning: relocation against `c'",
                     "k.cpp(3): Warnung C4996: veraltet", "cl : Befehlszeile D9002 : unbekannt"));
}

Test(output, takes_a_name_or_a_summary_for_neither)
{
    expect_kind(MESSAGE_OTHER, STRS("k.cu", "my_error.cu", "compilation terminated.",
                                    "1 error detected in the compilation of \"k.cu\"."));
}

Test(output, has_no_message_for_a_command_or_an_indented_line)
{
    StrList lines = STRS("#$ gcc -DA=\": error: \" k.cu\n", "  puts(\"k: error: a\");\n", "\n", "");
    LIST_EACH (const char *, line, lines) {
        cr_expect_eq(read_text(*line).count, 0, "%s", *line);
        cr_expect_not(output_is_error_line(*line, strlen(*line)), "%s", *line);
    }
}

Test(output, keeps_echoed_source_apart_without_its_comments_and_literals)
{
#define SOURCE "f(n, \"a: error: b\"); /* c */ g(); // d"
    StrList forms = STRS("k.cu(3): error: bad\n  " SOURCE "\n    ^\n\n",
                         "k.cpp:3:3: error: bad\n    3 | " SOURCE "\n      |   ^\n",
                         "k.cpp:3:3: error: bad\r\n" SOURCE "\r\n\033[0;1;32m  ^~~\033[0m\r\n");
    LIST_EACH (const char *, form, forms) {
        const Message *message = only_message(*form);
        const char *tokens = str_replace(arena, message->code, " ", "");
        cr_expect(str_starts_with(tokens, "f(n,);g();") && !strpbrk(tokens, "abcd"), "%s", tokens);
        cr_expect_str_empty(message->notes);
        cr_expect_not(message_matches(message, "*g()*"), "%s", *form);
    }
}

Test(output, gives_each_message_its_own_notes_and_code)
{
    Output output = read_text("k.cu(3): error: no instance matches\n"
                              "            argument types are: (char *, int)\n"
                              "  first();\n  ^\n"
                              "          detected during instantiation of \"f\"\n\n"
                              "k.cu(4): error: bad\n");
    cr_assert_eq(output.count, 2);
    cr_expect(str_matches(output.items[0].notes, " *(char *, int)\n *instantiation of 'f'\n"));
    cr_expect(str_contains(output.items[0].code, "first()"));
    cr_expect_str_empty(output.items[1].notes);
    cr_expect_str_empty(output.items[1].code);
}

Test(output, makes_all_quotes_alike)
{
    StrList names = STRS("\"n\"", "`n'", "\u2018n\u2019", "\u201En\u201C", "\u201Cn\u201D",
                         "\u00AB n \u00BB", "\xA1\xB0n\xA1\xB1", "'\033[01m\033[Kn\033[m\033[K'",
                         "'\033]8;;https://example.org\an\033]8;;\a'");
    LIST_EACH (const char *, name, names) {
        const char *text = only_message(str_format(arena, "k: error: no %s here", *name))->text;
        cr_expect_str_eq(text, "k: error: no 'n' here");
        cr_expect_str_eq(message_quoted(arena, text), "n");
    }
    cr_expect_str_empty(message_quoted(arena, "k: error: no name"));
}

Test(output, reads_on_after_a_very_long_line_and_a_nul)
{
    Buffer bytes = {0};
    buffer_add_text(arena, &bytes, str_format(arena, "a: warning: %010000d: error: b\n", 0));
    buffer_add(arena, &bytes, "c: err\0or: d", sizeof "c: err\0or: d" - 1);
    Output output = output_read(arena, bytes.items, bytes.count);
    cr_assert_eq(output.count, 2);
    cr_expect_str_eq(output_first_error(output)->text, "c: error: d");
}

Test(output, matches_a_remark_only_on_request)
{
    Output output = read_text("a: warning: old\nb: note: old\nc: error: old\n");
    cr_expect_eq(output_find(output, "*new*\n*old*"), &output.items[2]);
    cr_expect_eq(output_find(output, "*warning*old*"), &output.items[0]);
    cr_expect_eq(output_find(output, "*note*old*"), &output.items[1]);
    cr_expect_null(output_find(output, "old"));
}

static const char *without(const char *text, const char *earlier)
{
    Buffer bytes = {0};
    buffer_add_text(arena, &bytes, text);
    Buffer kept = output_without(arena, bytes, read_text(earlier));
    return buffer_text(&kept);
}

Test(output, drops_a_repeated_message_with_its_lines_and_keeps_the_rest_as_printed)
{
#define OLD "k.cu(1): warning: unused\n  int n;\n      ^\n\n"
#define NEW "\033[01mk.cu(2): warning:\033[m \"m\" unused\r\n  int m;\r\n      ^\r\n"
    cr_expect_str_eq(without(OLD NEW, OLD), NEW);
    cr_expect_str_eq(without(OLD OLD, OLD), OLD); // once for each architecture
    cr_expect_str_eq(without(OLD "#$ cicc\n", OLD "#$ cicc\n"), "#$ cicc\n");
    cr_expect_str_eq(without(NEW, ""), NEW);
}

Test(output, knows_a_message_again_under_another_process_id)
{
    cr_expect_str_empty(without("ptxas /tmp/tmpxft_00002abf_00000000-6_k.ptx; warning : a\n",
                                "ptxas /tmp/tmpxft_000028c4_00000000-6_k.ptx; warning : a\n"));
}

Test(output, tells_the_step_that_an_error_comes_from)
{
    static const struct {
        const char *text;
        Step step;
    } errors[] = {
        {"nvcc fatal   : Unknown option '-x'", STEP_START},
        {"k.cu:1:10: fatal error: a.h: No such file or directory", STEP_START},
        {"k.cu:1:2: error: #error too old", STEP_START},
        {"k.cu(3): error: expected a \";\"", STEP_FRONT_END},
        {"k.cpp:3:1: error: expected ';'", STEP_HOST_COMPILER},
        {"k.cpp(3): error C2065: 'n': undeclared identifier", STEP_FRONT_END},
        {"/usr/bin/ld: cannot find -lz: No such file or directory", STEP_LINK},
        {"k.cpp:(.text+0x9): undefined reference to `f()'", STEP_LINK},
        {"ptxas fatal   : Unresolved extern function 'f'", STEP_LINK},
        {"nvlink error   : Undefined reference to 'f' in 'k.o'", STEP_LINK},
        {"collect2: error: ld returned 1 exit status", STEP_LINK},
        {"k.obj : error LNK2019: unresolved external symbol f", STEP_LINK},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        cr_expect_eq(message_step(only_message(errors[i].text)), errors[i].step, "%s",
                     errors[i].text);
}

Test(output, finds_the_file_and_line_of_a_message)
{
    static const char *const places[][2] = {
        {"k.cu(3): error: f(4)", "k.cu 3"},
        {"src/v2/k.cpp:12:5: error: bad", "src/v2/k.cpp 12"},
        {"C:\\Program Files (x86)\\a.h(20,7): error C2065: bad", "C:\\Program Files (x86)\\a.h 20"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        int line = 0;
        const char *file = message_place(arena, only_message(places[i][0]), &line);
        cr_expect_str_eq(str_format(arena, "%s %d", file, line), places[i][1]);
    }
    int line = -1;
    message_place(arena, only_message("nvcc fatal   : No input files"), &line);
    cr_expect_eq(line, 0);
}

Test(output, the_sources_own_words_match_only_a_pattern_that_allows_them)
{
    StrList quoting =
        STRS("k.cpp:1:2: error: #error no 'a'", "k.cu(1): error: static assertion failed with 'a'",
             "k.cpp:1:1: error: static_assert failed 'a'",
             "k.cpp:1:2: error: no 'a'\n#error no 'a'\n ^\n");
    LIST_EACH (const char *, text, quoting) {
        cr_expect_not(message_matches(only_message(*text), "*'a'*"), "%s", *text);
        cr_expect(message_matches(only_message(*text), "#*'a'*"), "%s", *text);
    }
    cr_expect(
        message_matches(only_message("static_assert.cu(1): error: 'a' is undefined"), "*'a'*"));
}
