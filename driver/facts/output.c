#include "facts/output.h"

#include "base/version.h"
#include "facts/scan/lexer.h"

#include <ctype.h>
#include <string.h>

// The rest of a longer line is a template's name, and tells the rules nothing.
enum { LONGEST_LINE = 4096, LONGEST_PATTERN = 256 };

typedef struct {
    char text[LONGEST_LINE];
} Line;

// The first of these in a line gives its kind, since the words after it can be anything.
static const struct {
    const char *marker;
    MessageKind kind;
} markers[] = {
    {": error", MESSAGE_ERROR},     {": fatal error", MESSAGE_ERROR},
    {": Error", MESSAGE_ERROR},     {": catastrophic error", MESSAGE_ERROR},
    {": internal ", MESSAGE_ERROR}, {" error   :", MESSAGE_ERROR},
    {" fatal   :", MESSAGE_ERROR},  {" ERROR:", MESSAGE_ERROR},
    {": warning", MESSAGE_REMARK},  {" warning :", MESSAGE_REMARK},
    {": Warning", MESSAGE_REMARK},  {": note", MESSAGE_REMARK},
    {": remark", MESSAGE_REMARK},   {" info    :", MESSAGE_REMARK},
};

// GNU ld's errors have no such word.
static const char linker_errors[] = "ld:* */ld:* *-ld:* *ld.bfd:* *ld.gold:* *:(.*):*";

// Copies a line without its colour codes and its line end.
static void strip_colour(const char *bytes, size_t count, Line *line)
{
    enum { PLAIN, AFTER_ESCAPE, IN_PARAMETERS, IN_LINK } state = PLAIN;
    size_t length = 0;
    for (size_t i = 0; i < count && length + 1 < sizeof line->text; i++) {
        char byte = bytes[i];
        if (byte == '\033')
            state = AFTER_ESCAPE;
        else if (state == AFTER_ESCAPE) // gcc also links its warnings to its manual, with ESC ]
            state = byte == '[' ? IN_PARAMETERS : byte == ']' ? IN_LINK : PLAIN;
        else if (state != PLAIN)
            state = (state == IN_LINK ? byte == '\a' : byte >= '@') ? PLAIN : state;
        else if (byte != '\r' && byte != '\n' && byte != '\0')
            line->text[length++] = byte;
    }
    line->text[length] = '\0';
}

// Microsoft's tools translate every word, but not their codes: C2065, D8037, LNK1104.
static MessageKind kind_of_code(const char *word)
{
    size_t letters = str_starts_with(word, "LNK") ? 3 : *word == 'C' || *word == 'D';
    const char *digits = word + letters;
    if (!letters || strspn(digits, "0123456789") != 4 || digits[4 + (digits[4] == ' ')] != ':')
        return MESSAGE_OTHER;
    return strchr("459", *digits) ? MESSAGE_REMARK : MESSAGE_ERROR;
}

static MessageKind kind_of(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, ": ")); at++) {
        for (size_t i = 0; i < COUNT_OF(markers); i++)
            if (at[1] == markers[i].marker[1] && str_starts_with(at, markers[i].marker))
                return markers[i].kind;
        if (*at == ' ' && kind_of_code(at + 1))
            return kind_of_code(at + 1);
    }
    if (str_ends_with(text, ":") || str_starts_with(text, "In file included from "))
        return MESSAGE_REMARK;
    bool is_error = str_starts_with(text, "error") || str_contains(text, "undefined reference") ||
                    str_matches_any(text, linker_errors);
    return is_error ? MESSAGE_ERROR : MESSAGE_OTHER;
}

// What `nvcc -v` prints is a command, whose arguments can hold any text.
static bool is_command(const char *text)
{
    return str_starts_with(text, "#$ ");
}

static bool is_indented(const char *text)
{
    return strchr(" \t", *text) != NULL; // an empty line is too
}

bool output_is_error_line(const char *bytes, size_t count)
{
    Line line;
    strip_colour(bytes, count, &line);
    return !is_indented(line.text) && !is_command(line.text) && kind_of(line.text) == MESSAGE_ERROR;
}

typedef enum { ROLE_MESSAGE, ROLE_NOTE, ROLE_ECHO, ROLE_COMMAND } Role;

typedef struct {
    const char *at, *end;
    // The line that was read last.
    Line line;
    Role role;
} Reader;

static size_t line_length(const Reader *reader)
{
    const char *line_end = memchr(reader->at, '\n', (size_t)(reader->end - reader->at));
    return (size_t)((line_end ? line_end + 1 : reader->end) - reader->at);
}

// The source in a line of gcc or clang with a margin, as "   12 | int x;". NULL for any other line.
static const char *after_margin(const char *text)
{
    text += strspn(text, " 0123456789+");
    return *text == '|' ? text + 1 : NULL;
}

static bool is_caret_line(const char *text)
{
    return strchr(text, '^') && !text[strspn(text, " \t^~")];
}

// Without a margin, an echo is known by the caret under it. Old clangs do not even indent it.
static bool read_line(Reader *reader)
{
    if (reader->at == reader->end)
        return false;
    size_t length = line_length(reader);
    strip_colour(reader->at, length, &reader->line);
    reader->at += length;

    Line next;
    strip_colour(reader->at, line_length(reader), &next);
    const char *text = reader->line.text;
    if (after_margin(text) || is_caret_line(text) || is_caret_line(next.text))
        reader->role = ROLE_ECHO;
    else if (is_command(text))
        reader->role = ROLE_COMMAND;
    else
        reader->role = is_indented(text) ? ROLE_NOTE : ROLE_MESSAGE;
    return true;
}

// Makes the line the same whichever tool, language or run of nvcc it comes from.
static const char *normalize(Arena *arena, const char *text)
{
    // ASCII; English, German and Chinese in UTF-8; French; and Chinese in Windows' code page 936.
    static const char *const quotes[] = {
        "\"",     "`",       "\u2018",  "\u2019", "\u201A", "\u201C",   "\u201D",
        "\u201E", "\u00AB ", " \u00BB", "\u00AB", "\u00BB", "\xA1\xB0", "\xA1\xB1",
    };
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        if (str_contains(text, quotes[i]))
            text = str_replace(arena, text, quotes[i], "'");
    char *copy = arena_copy(arena, text, strlen(text) + 1);
    for (char *at = copy; (at = strstr(at, "tmpxft_"));) // nvcc's process id follows
        for (at += strlen("tmpxft_"); isxdigit((unsigned char)*at); at++)
            *at = '0';
    return copy;
}

static void add_code(Arena *arena, Buffer *code, const char *echo)
{
    Lexer lexer = lexer_open(after_margin(echo) ? after_margin(echo) : echo);
    const char *previous_end = NULL;
    for (Token token; (token = lexer_take(&lexer)).kind != TOKEN_END;) {
        if (token.text != previous_end)
            buffer_add_char(arena, code, ' ');
        if (token.kind != TOKEN_LITERAL)
            buffer_add(arena, code, token.text, token.length);
        previous_end = token.text + token.length;
    }
}

Output output_read(Arena *arena, const char *bytes, size_t count)
{
    Output output = {0};
    Buffer notes = {0}, code = {0};
    for (Reader reader = {bytes, bytes + count}; read_line(&reader);) {
        const char *text = reader.line.text;
        if (reader.role == ROLE_MESSAGE) {
            LIST_PUSH(arena, &output, (Message){kind_of(text), normalize(arena, text)});
            notes = code = (Buffer){0};
        } else if (reader.role == ROLE_NOTE && *text) {
            buffer_add_text(arena, &notes, str_format(arena, "%s\n", normalize(arena, text)));
        } else if (reader.role == ROLE_ECHO) {
            add_code(arena, &code, text);
        }
        if (output.count) {
            output.items[output.count - 1].notes = buffer_text(&notes);
            output.items[output.count - 1].code = buffer_text(&code);
        }
    }
    return output;
}

void output_extend(Arena *arena, Output *output, Output more)
{
    LIST_EACH (const Message, message, more)
        LIST_PUSH(arena, output, *message);
}

// Removes one message with this text, if there is one.
static bool take_match(Output *messages, const char *text)
{
    LIST_EACH (Message, message, *messages) {
        if (str_equal(message->text, text)) {
            *message = *messages->items++;
            messages->count--;
            return true;
        }
    }
    return false;
}

Buffer output_without(Arena *arena, Buffer bytes, Output earlier)
{
    Buffer kept = {0};
    Output unmatched = {0};
    output_extend(arena, &unmatched, earlier);
    bool is_repeat = false;
    Reader reader = {bytes.items, bytes.items + bytes.count};
    for (const char *start = reader.at; read_line(&reader); start = reader.at) {
        if (reader.role == ROLE_MESSAGE || reader.role == ROLE_COMMAND)
            is_repeat = take_match(&unmatched, normalize(arena, reader.line.text));
        if (!is_repeat)
            buffer_add(arena, &kept, start, (size_t)(reader.at - start));
    }
    return kept;
}

// Whether it repeats the source's own words. clang does not say that an error is an #error.
static bool quotes_source(const Message *message)
{
    const char *text = str_after(message->text, ": "); // a path can hold any word
    return (text &&
            (str_matches_any(text,
                             "*#error* *#warning* *#pragma* *static_assert* "
                             "*static*assertion* *declared*attribute*error:* *is*deprecated:*"))) ||
           str_starts_with(message->code, " #error") || str_starts_with(message->code, " # error");
}

bool message_matches(const Message *message, const char *patterns)
{
    while (*patterns) {
        char pattern[LONGEST_PATTERN] = "";
        size_t length = strcspn(patterns, "\n");
        memcpy(pattern, patterns, length < sizeof pattern ? length : sizeof pattern - 1);
        bool is_eligible = message->kind != MESSAGE_REMARK || str_contains(pattern, "warning") ||
                           str_contains(pattern, "note");
        bool takes_source = *pattern == '#';
        if (is_eligible && str_matches(message->text, pattern + takes_source) &&
            (takes_source || !quotes_source(message)))
            return true;
        patterns += length + (patterns[length] == '\n');
    }
    return false;
}

const Message *output_find(Output output, const char *patterns)
{
    LIST_EACH (const Message, message, output)
        if (message_matches(message, patterns))
            return message;
    return NULL;
}

const Message *output_first_error(Output output)
{
    LIST_EACH (const Message, message, output)
        if (message->kind == MESSAGE_ERROR)
            return message;
    return NULL;
}

bool output_has(Output output, const char *text)
{
    LIST_EACH (const Message, message, output)
        if (str_equal(message->text, text))
            return true;
    return false;
}

Step message_step(const Message *error)
{
    if (message_matches(error, "ptxas*\nnvlink*\ncollect2*\n*linker command failed*\n* LNK*\n"
                               "*undefined reference*") ||
        str_matches_any(error->text, linker_errors))
        return STEP_LINK;
    if (str_contains(error->text, "#error"))
        return STEP_START;
    if (message_matches(error, "#*(*): error*"))
        return STEP_FRONT_END;
    return message_matches(error, "#*:*:*: error*") ? STEP_HOST_COMPILER : STEP_START;
}

// An apostrophe inside a word, as in a user's name, is no quote.
static const char *find_quote(const char *text)
{
    const char *at = strchr(text, '\'');
    while (at && at > text && isalpha((unsigned char)at[-1]) && isalpha((unsigned char)at[1]))
        at = strchr(at + 1, '\'');
    return at;
}

const char *message_quoted(Arena *arena, const char *text)
{
    const char *start = find_quote(text), *end = start ? find_quote(start + 1) : NULL;
    return end ? str_slice(arena, start + 1, (size_t)(end - start - 1)) : "";
}

const char *message_place(Arena *arena, const Message *message, int *line)
{
    const char *text = message->text, *at = text;
    for (; *at; at++) {
        size_t digits = strspn(at + 1, "0123456789");
        if (digits && at[1 + digits] && strchr("(:", *at) && strchr("):,", at[1 + digits]))
            break;
    }
    if (line)
        *line = *at ? version_parse(at + 1).major : 0;
    return str_slice(arena, text, (size_t)(at - text));
}
