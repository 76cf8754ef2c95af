#include "cmdline/parse.h"

#include <string.h>

Arg *cmdline_last(const Cmdline *line, OptionId option)
{
    return line->last[option];
}

bool cmdline_has(const Cmdline *line, OptionId option)
{
    return cmdline_last(line, option) != NULL;
}

const char *cmdline_value(const Cmdline *line, OptionId option)
{
    return cmdline_has(line, option) ? cmdline_last(line, option)->value : NULL;
}

StrList cmdline_values(Arena *arena, const Cmdline *line, OptionId option)
{
    size_t count = 0;
    CMDLINE_EACH (arg, line, option)
        count++;
    StrList values = {arena_reserve(arena, count * sizeof *values.items), 0, count};
    CMDLINE_EACH (arg, line, option)
        if (option_is_one_value(arg->value))
            strlist_push(arena, &values, arg->value);
        else
            strlist_extend(arena, &values, option_values(arena, option, arg->value));
    return values;
}

Arg *cmdline_after(const Cmdline *line, Arg *arg)
{
    return arg + 1 < line->args.items + line->args.count ? arg + 1 : NULL;
}

bool cmdline_needs_help(const Cmdline *line)
{
    CMDLINE_EACH (arg, line, OPTION_STD)
        if (!str_starts_with(arg->value, "c++"))
            return true;
    return cmdline_has(line, OPTION_DEVICE_DEBUG) || cmdline_has(line, OPTION_WERROR) ||
           (cmdline_has(line, OPTION_UNKNOWN) &&
            !cmdline_has(line, OPTION_FORWARD_UNKNOWN_TO_HOST_COMPILER));
}

const char *arg_text(Arena *arena, const Arg *arg)
{
    const Word *words = arg->words;
    const char *text = words[0].text;
    if (arg->word_count > 1)
        text = str_format(arena, "%s %s", text, *words[1].text ? words[1].text : "''");
    if (words->origin->kind == ORIGIN_ARGV)
        return text;
    return str_format(arena, "%s (in %s)", text, words->origin->name);
}

void cmdline_replace(Arena *arena, Cmdline *line, Arg *arg, StrList words)
{
    StrList *replacement = arena_alloc(arena, sizeof *replacement);
    strlist_extend(arena, replacement, words);
    arg->replacement = replacement;
    line->has_pending_edits = true;
    for (size_t i = 0; i < arg->word_count; i++)
        line->is_flattened |= arg->words[i].origin->kind != ORIGIN_ARGV;
    line->is_flattened |= arg->words->is_expanded;
}

void cmdline_remove(Arena *arena, Cmdline *line, Arg *arg)
{
    cmdline_replace(arena, line, arg, (StrList){0});
}

void cmdline_set_value(Arena *arena, Cmdline *line, Arg *arg, const char *value)
{
    const char *first = arg->words->text;
    if (arg->word_count > 1 || (!*arg->value && !str_ends_with(first, "="))) {
        cmdline_replace(arena, line, arg, STRS(first, value));
        return;
    }
    int name_length = (int)(strlen(first) - strlen(arg->value));
    cmdline_replace(arena, line, arg, STRS(str_format(arena, "%.*s%s", name_length, first, value)));
}

void cmdline_set(Arena *arena, Cmdline *line, OptionId option, const char *name, const char *value)
{
    if (cmdline_has(line, option))
        cmdline_set_value(arena, line, cmdline_last(line, option), value);
    else
        cmdline_add(arena, line, STRS(name, value));
}

void cmdline_add(Arena *arena, Cmdline *line, StrList words)
{
    words_push(arena, &line->additions, words, &argv_origin);
    line->has_pending_edits = true;
}

static void push_edited(Arena *arena, Words *words, const Arg *arg)
{
    if (arg->replacement)
        words_push(arena, words, *arg->replacement, arg->words->origin);
    else
        for (size_t i = 0; i < arg->word_count; i++)
            LIST_PUSH(arena, words, arg->words[i]);
}

void cmdline_commit(Arena *arena, Cmdline *line)
{
    if (!line->has_pending_edits)
        return;
    Words words = {0};
    size_t i = 0;
    for (; i < line->args.count && line->args.items[i].words->origin != &append_origin; i++)
        push_edited(arena, &words, &line->args.items[i]);
    LIST_EACH (const Word, word, line->additions)
        LIST_PUSH(arena, &words, *word);
    for (; i < line->args.count; i++)
        push_edited(arena, &words, &line->args.items[i]);

    line->additions = (Words){0};
    line->has_pending_edits = false;
    parse_words(arena, line, words);
}

// A variable cannot carry every word (nvcc keeps its quotes), compiler caches do not see it, and
// an edited options file would need a temporary copy. So edited words always travel in argv.
StrList cmdline_render(Arena *arena, StrList programs, const Cmdline *line, Env *env)
{
    StrList argv = {0};
    argv.items =
        list_reserve(arena, NULL, 0, line->args.count + 16, &argv.capacity, sizeof *argv.items);
    strlist_extend(arena, &argv, programs);
    LIST_EACH (const Arg, arg, line->args)
        for (size_t i = 0; i < arg->word_count; i++)
            if (line->is_flattened ? !arg->words->is_expanded
                                   : arg->words[i].origin->kind == ORIGIN_ARGV)
                strlist_push(arena, &argv, arg->words[i].text);
    if (line->is_flattened) {
        env_set(arena, env, PREPEND_VARIABLE, NULL);
        env_set(arena, env, APPEND_VARIABLE, NULL);
    }
    return argv;
}
