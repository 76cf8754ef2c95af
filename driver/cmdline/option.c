#include "cmdline/option.h"

#include <stdlib.h>
#include <string.h>

const Option options[OPTION_COUNT] = {
#define OPTION(id, short_name, long_name, ...)                                                     \
    [OPTION_##id] = {short_name, long_name, SHAPE_##__VA_ARGS__},
#include "cmdline/options.def"
#undef OPTION
};

typedef struct {
    const char *text;
    size_t length;
} Name;

static int compare_name(Name name, const char *other)
{
    int order = *name.text - *other; // this settles most comparisons without a call
    order = order ? order : strncmp(name.text, other, name.length);
    return order ? order : -(other[name.length] != '\0');
}

static int compare_short_name(const void *name, const void *option)
{
    return compare_name(*(const Name *)name, ((const Option *)option)->short_name);
}

static OptionId find_short(Name name)
{
    const Option *found = bsearch(&name, options + FIRST_OPTION, OPTION_COUNT - FIRST_OPTION,
                                  sizeof *options, compare_short_name);
    return found ? (OptionId)(found - options) : OPTION_UNKNOWN;
}

static OptionId find_long(Name name)
{
    for (int id = FIRST_OPTION; id < OPTION_COUNT; id++)
        if (options[id].long_name[0] == name.text[0] && !compare_name(name, options[id].long_name))
            return (OptionId)id;
    return OPTION_UNKNOWN;
}

OptionId option_find(const char *word, const char **value)
{
    *value = NULL;
    if (word[0] != '-' || word[1] == '\0')
        return OPTION_UNKNOWN;

    bool is_long = word[1] == '-';
    Name name = {.text = word + 1 + is_long};
    // -I and -D make up most of a long command, and no longer name begins as they do.
    if ((word[1] == 'I' || word[1] == 'D') && word[2] && word[2] != '=') {
        *value = word + 2;
        return word[1] == 'I' ? OPTION_INCLUDE_PATH : OPTION_DEFINE_MACRO;
    }
    name.length = strcspn(name.text, "=");
    OptionId id = is_long ? find_long(name) : find_short(name);
    if (id != OPTION_UNKNOWN) {
        *value = name.text[name.length] ? name.text + name.length + 1 : NULL;
        return id;
    }
    OptionId letter = is_long ? OPTION_UNKNOWN : find_short((Name){name.text, 1});
    *value = options[letter].can_join ? name.text + 1 : NULL;
    return options[letter].can_join ? letter : OPTION_UNKNOWN;
}

bool option_is_one_value(const char *text)
{
    return *text && !strpbrk(text, ",\"\\");
}

StrList option_values(Arena *arena, OptionId option, const char *text)
{
    Shape shape = options[option].shape;
    StrList values = {0};
    if (shape == SHAPE_VALUE || option_is_one_value(text)) {
        strlist_push(arena, &values, text);
        return values;
    }

    Buffer value = {0};
    for (bool is_quoted = false;; text++) {
        if (!*text || (*text == ',' && !is_quoted)) {
            if (value.count)
                strlist_push(arena, &values, buffer_text(&value));
            if (!*text)
                return values;
            value = (Buffer){0};
        } else if (*text == '\\' && text[1] && shape == SHAPE_LIST) {
            buffer_add_char(arena, &value, *++text);
        } else {
            is_quoted ^= *text == '"';
            if (*text != '"' || shape == SHAPE_LIST)
                buffer_add_char(arena, &value, *text);
        }
    }
}
