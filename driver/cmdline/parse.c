#include "cmdline/parse.h"

#include "cmdline/words.h"

#include <ctype.h>
#include <string.h>

const Origin argv_origin = {.kind = ORIGIN_ARGV, .name = "the command line"};
const Origin prepend_origin = {.kind = ORIGIN_VARIABLE, .name = PREPEND_VARIABLE};
const Origin append_origin = {.kind = ORIGIN_VARIABLE, .name = APPEND_VARIABLE};

typedef struct {
    Arena *arena;
    Cmdline *line;
    int depth, files;
    size_t bytes;
} Parser;

void words_push(Arena *arena, Words *words, StrList texts, const Origin *origin)
{
    words->items = list_reserve(arena, words->items, words->count, texts.count, &words->capacity,
                                sizeof *words->items);
    LIST_EACH (const char *, text, texts)
        words->items[words->count++] = (Word){.text = *text, .origin = origin};
}

static void set_error(Parser *parser, bool is_fatal, const char *name, const char *why)
{
    if (parser->line->parse_error)
        return;
    parser->line->parse_error = str_format(parser->arena, "cannot read %s: %s", name, why);
    parser->line->is_fatal = is_fatal;
}

static Words read_options_file(Parser *parser, const char *path, Splitter *split)
{
    Arena *arena = parser->arena;
    const char *name = str_format(arena, "options file %s", path);
    Words words = {0};
    Buffer contents = {0};
    const char *failure = ++parser->files > CMDLINE_MOST_FILES
                              ? "the command names too many files"
                              : parser->line->read(arena, path, CMDLINE_MOST_FILE_BYTES, &contents);
    parser->bytes += contents.count;
    if (!failure && parser->bytes > CMDLINE_MOST_FILE_BYTES)
        failure = "the command's files together are over the limit";
    if (failure) {
        set_error(parser, false, name, failure);
        return words;
    }

    const char *text = buffer_text(&contents), *mark = "\xEF\xBB\xBF";
    Origin origin = {ORIGIN_FILE, path, .has_byte_order_mark = str_starts_with(text, mark)};
    StrList texts = {0};
    if (str_starts_with(text, "\xFF\xFE") || str_starts_with(text, "\xFE\xFF"))
        set_error(parser, true, name, "it is saved as UTF-16, and must be UTF-8");
    else if (strlen(text) != contents.count)
        set_error(parser, false, name, "it holds a NUL byte");
    else if (!split(arena, parser->line->platform,
                    text + (origin.has_byte_order_mark ? strlen(mark) : 0), &texts))
        set_error(parser, true, name, "it ends inside quotes, or in a backslash");
    else
        words_push(arena, &words, texts, arena_copy(arena, &origin, sizeof origin));
    return words;
}

// nvcc does not support gcc's @file, and takes it for an input. A file may really have such a name.
static bool is_response_file(Parser *parser, const Word *word)
{
    const char *text = word->text;
    if (text[0] != '@' || word->is_expanded)
        return text[0] == '@';
    FileReader *read = parser->line->read;
    return read(parser->arena, text, CMDLINE_MOST_FILE_BYTES, &(Buffer){0}) &&
           !read(parser->arena, text + 1, CMDLINE_MOST_FILE_BYTES, &(Buffer){0});
}

// gcc's -O and -Werror take no value. nvcc's would swallow the next word and fail on it, so that
// word is left to be what the user meant.
static bool is_bare_gcc_flag(const char *text, const char *next)
{
    if (str_equal(text, "-O"))
        return !next || (*next && *next != '+' && !isdigit((unsigned char)*next)) ||
               strchr(next, '.');
    return str_equal(text, "-Werror") && (!next || *next == '-' || strpbrk(next, "@./"));
}

static Arg parse_arg(Parser *parser, const Word *words, size_t available)
{
    const char *text = words->text;
    Arg arg = {.words = words, .word_count = 1};
    arg.option = option_find(text, &arg.value);
    bool is_flag = options[arg.option].shape == SHAPE_FLAG;
    if (is_response_file(parser, words)) {
        arg.option = OPTION_OPTIONS_FILE;
        arg.value = text + 1;
    } else if (arg.option == OPTION_UNKNOWN || (is_flag && arg.value)) {
        arg.option = text[0] == '-' && text[1] ? OPTION_UNKNOWN : OPTION_INPUT;
        arg.value = text;
    } else if (is_flag || is_bare_gcc_flag(text, available > 1 ? words[1].text : NULL)) {
        arg.value = "";
    } else if (!arg.value && available > 1) {
        arg.value = words[arg.word_count++].text;
    } else if (!arg.value) {
        // The value is missing. Only a file's end stops nvcc from taking the next source's word.
        arg.value = "";
        if (parser->depth > 0)
            set_error(parser, true, words->origin->name,
                      str_format(parser->arena, "it ends in %s, which needs a value", text));
    }
    return arg;
}

static void parse_scope(Parser *parser, Words words) // NOLINT(misc-no-recursion): files nest
{
    for (size_t i = 0; i < words.count;) {
        Word *first = &words.items[i];
        Arg arg = parse_arg(parser, first, words.count - i);
        LIST_PUSH(parser->arena, &parser->line->args, arg);
        i += arg.word_count;
        if (arg.option != OPTION_OPTIONS_FILE || first->is_expanded)
            continue;

        first->is_expanded = true;
        bool is_gcc_style = first->text[0] == '@';
        Splitter *split = is_gcc_style ? words_from_response_file : words_from_options_file;
        StrList paths =
            is_gcc_style ? STRS(arg.value) : option_values(parser->arena, arg.option, arg.value);
        parser->depth++;
        for (size_t j = 0; j < paths.count && !parser->line->parse_error; j++) {
            if (parser->depth > CMDLINE_DEEPEST_FILE)
                set_error(parser, true, paths.items[j],
                          "options files include each other in a circle, or nest over 15 deep");
            else
                parse_scope(parser, read_options_file(parser, paths.items[j], split));
        }
        parser->depth--;
    }
}

void parse_words(Arena *arena, Cmdline *line, Words words)
{
    line->args.count = 0;
    line->args.items = list_reserve(arena, NULL, 0, words.count, &line->args.capacity, sizeof(Arg));
    parse_scope(&(Parser){.arena = arena, .line = line}, words);
    line->last = arena_alloc(arena, OPTION_COUNT * sizeof *line->last);
    line->first = arena_alloc(arena, OPTION_COUNT * sizeof *line->first);
    LIST_EACH (Arg, arg, line->args) {
        Arg *previous = line->last[arg->option];
        *(previous ? &previous->next : &line->first[arg->option]) = arg;
        line->last[arg->option] = arg;
        line->has_other_origin |= arg->words->origin != &argv_origin;
    }
}

static void push_variable(Parser *parser, Words *words, const Env *env, const Origin *origin)
{
    const char *text = env ? env_get(env, origin->name) : NULL;
    StrList texts = {0};
    if (text && !words_from_variable(parser->arena, text, &texts))
        set_error(parser, true, origin->name, "it ends inside quotes");
    words_push(parser->arena, words, texts, origin);
}

Cmdline cmdline_parse(Arena *arena, Platform platform, StrList argv, const Env *env,
                      FileReader *read)
{
    Cmdline line = {.platform = platform, .read = read};
    Parser parser = {.arena = arena, .line = &line};
    Words words = {0};
    push_variable(&parser, &words, env, &prepend_origin);
    words_push(arena, &words, argv, &argv_origin);
    push_variable(&parser, &words, env, &append_origin);
    parse_words(arena, &line, words);
    return line;
}
