#include "facts/scan/lexer.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

bool token_is(Token token, const char *text)
{
    return strncmp(text, token.text, token.length) == 0 && text[token.length] == '\0';
}

bool token_is_any(Token token, StrList texts)
{
    LIST_EACH (const char *, text, texts)
        if (token_is(token, *text))
            return true;
    return false;
}

static bool is_in_word(char character)
{
    unsigned char byte = (unsigned char)character;
    return isalnum(byte) || byte == '_' || byte == '$' || byte > 127;
}

// The length of a backslash that joins two lines, with the line end; 0 if there is none.
static size_t splice_length(const char *at)
{
    if (*at != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t\r");
    return at[length] == '\n' ? length + 1 : 0;
}

// Finds an unescaped `quote`, or else the end of the joined line.
static const char *seek_in_line(const char *at, char quote)
{
    while (*at && *at != '\n' && *at != quote) {
        size_t splice = splice_length(at);
        at += splice ? splice : 1 + (size_t)(quote && *at == '\\' && at[1]);
    }
    return at;
}

static const char *after(const char *at, const char *closer)
{
    const char *found = strstr(at, closer);
    return found ? found + strlen(closer) : at + strlen(at);
}

static void advance(Lexer *lexer, const char *to)
{
    for (; lexer->at < to; lexer->at++)
        lexer->line += *lexer->at == '\n';
}

// Passes blanks and comments. Returns whether a line ended among them.
static bool skip_space(Lexer *lexer)
{
    for (bool has_line_end = false;;) {
        const char *at = lexer->at;
        has_line_end |= *at == '\n';
        if (isspace((unsigned char)*at))
            advance(lexer, at + 1);
        else if (splice_length(at))
            advance(lexer, at + splice_length(at));
        else if (at[0] == '/' && at[1] == '/')
            advance(lexer, seek_in_line(at, '\0'));
        else if (at[0] == '/' && at[1] == '*')
            advance(lexer, after(at + 2, "*/"));
        else
            return has_line_end;
    }
}

static const char *end_of_word(const char *at)
{
    bool is_number = isdigit((unsigned char)*at);
    while (is_in_word(*at) || (is_number && *at == '\'' && is_in_word(at[1])))
        at++;
    return at;
}

// NULL unless `word` is the prefix of a raw string.
static const char *end_of_raw_string(Token word)
{
    const char *quote = word.text + word.length;
    if (*quote != '"' || !token_is_any(word, STRS("R", "LR", "uR", "UR", "u8R")))
        return NULL;
    char closer[LONGEST_RAW_DELIMITER + sizeof ")\""] = ")";
    size_t length = 1;
    for (; quote[length] != '('; length++) {
        if (!quote[length] || length > LONGEST_RAW_DELIMITER)
            return NULL;
        closer[length] = quote[length];
    }
    closer[length] = '"';
    return after(quote + length, closer);
}

static Token read_token(Lexer *lexer)
{
    bool starts_line = skip_space(lexer);
    const char *at = lexer->at, *end = at + 1;
    Token token = {TOKEN_MARK, at, 0, lexer->line, starts_line || !*at};
    if (!*at) {
        token.kind = TOKEN_END;
        end = at;
    } else if (*at == '"' || *at == '\'') {
        token.kind = TOKEN_LITERAL;
        end = seek_in_line(at + 1, *at);
        end += *end == *at;
    } else if (is_in_word(*at)) {
        token.length = (size_t)(end_of_word(at) - at);
        const char *raw_end = end_of_raw_string(token);
        token.kind = raw_end ? TOKEN_LITERAL : TOKEN_WORD;
        end = raw_end ? raw_end : at + token.length;
    }
    token.length = (size_t)(end - at);
    advance(lexer, end);
    return token;
}

Lexer lexer_open(const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (str_starts_with(text, byte_order_mark))
        text += strlen(byte_order_mark);
    Lexer lexer = {text, .line = 1};
    lexer.next = read_token(&lexer);
    lexer.next.starts_line = true;
    return lexer;
}

Token lexer_take(Lexer *lexer)
{
    Token token = lexer->next;
    lexer->next = read_token(lexer);
    return token;
}
