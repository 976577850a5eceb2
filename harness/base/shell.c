#include "base/shell.h"

#include <ctype.h>
#include <string.h>

static bool is_plain(char c)
{
    return isalnum((unsigned char)c) || (c & 0x80) || (c && strchr("_-+=/.,:@%", c));
}

static void add_quoted(Text *command, const char *word, char quote)
{
    for (; *word; word++) {
        if (quote == '\'' && *word == '\'')
            text_add(command, "'\\'");
        else if (quote == '"' && strchr("\"\\$`", *word))
            text_add_char(command, '\\');
        text_add_char(command, *word);
    }
}

const char *shell_quote(Arena *arena, const char *word)
{
    const char *at = word;
    while (is_plain(*at))
        at++;
    if (*word && !*at)
        return word;
    Text text = {.arena = arena};
    text_add_char(&text, '\'');
    add_quoted(&text, word, '\'');
    text_add_char(&text, '\'');
    return text.bytes;
}

const char *shell_join(Arena *arena, const char *const *words)
{
    Text text = {.arena = arena};
    for (; words && *words; words++)
        text_format(&text, "%s%s", text.size ? " " : "", shell_quote(arena, *words));
    return text_string(&text);
}

// The quote that is open at the end of `command`, or 0. Quoting starts afresh inside $( ).
static char open_quote(const char *command)
{
    char quotes[64] = {0};
    size_t depth = 0;
    for (const char *at = command; (at = strpbrk(at, "'\"\\()")); at++) {
        char quote = quotes[depth];
        if (quote && *at == quote)
            quotes[depth] = 0;
        else if (quote == '\'')
            continue;
        else if (*at == '\\' && at[1])
            at++;
        else if (!quote && (*at == '\'' || *at == '"'))
            quotes[depth] = *at;
        else if (*at == '(' && (!quote || at[-1] == '$') && depth + 1 < sizeof quotes)
            quotes[++depth] = 0;
        else if (*at == ')' && !quote && depth)
            depth--;
    }
    return quotes[depth];
}

const char *shell_printable(Arena *arena, const char *command)
{
    if (equal(printable(arena, command, strlen(command)), command))
        return command;
    Text text = {.arena = arena};
    for (const char *at = command; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if ((byte >= ' ' && byte < 0x7f) || byte == '\n') {
            text_add_char(&text, *at);
            continue;
        }
        const char quote[] = {open_quote(text_string(&text)), '\0'};
        text_format(&text, "%s\"$(printf '\\%03o')\"%s", quote, byte, quote);
    }
    return text_string(&text);
}

void shell_add_code(Text *command, const char *code)
{
    add_quoted(command, code, open_quote(text_string(command)));
}

void shell_add_word(Text *command, const char *word)
{
    char quote = open_quote(text_string(command));
    add_quoted(command, quote || !*word ? word : shell_quote(command->arena, word), quote);
}

bool shell_has_bare(const char *code, const char *marks)
{
    char quote = 0;
    bool starts_word = true;
    for (const char *at = code; *at; at++) {
        if (starts_word && strchr(marks, *at))
            return true;
        starts_word = !quote && (*at == ' ' || *at == '\t');
        if (*at == quote)
            quote = 0;
        else if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return false;
}

// Reads one word and returns what follows it, or NULL at anything that only a shell can do.
static const char *read_word(const char *at, Text *word)
{
    char quote = 0;
    for (; *at && (quote || (*at != ' ' && *at != '\t')); at++) {
        if (quote && *at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (!quote && *at == '\\' && at[1] && at[1] != '\n')
            text_add_char(word, *++at);
        else if (quote == '\'' || (quote ? !strchr("\\$`", *at) : is_plain(*at)))
            text_add_char(word, *at);
        else
            return NULL;
    }
    return quote ? NULL : at;
}

const char *shell_take_word(const char *at, Strings *words)
{
    Text word = {.arena = words->arena};
    at = read_word(at, &word);
    if (at)
        strings_add(words, text_string(&word));
    return at;
}

bool shell_split(const char *command, Strings *words)
{
    while (command) {
        command += strspn(command, " \t");
        if (!*command)
            return true;
        command = shell_take_word(command, words);
    }
    return false;
}

bool shell_is_needed(const Strings *words)
{
    static const char *const builtins[] = {
        ".",    ":",    "[",      "alias",  "bg",      "cd",  "command", "echo",
        "eval", "exec", "exit",   "export", "fc",      "fg",  "getopts", "hash",
        "jobs", "kill", "printf", "pwd",    "read",    "set", "source",  "test",
        "time", "type", "ulimit", "umask",  "unalias", "wait"};
    const char *name = words->items[0];
    if (name_index(name, builtins, COUNT(builtins)) < COUNT(builtins))
        return true;
    // The programs of these names differ from the builtins only in taking --help.
    if (equal(name, "true") || equal(name, "false"))
        return words->count > 1;
    return name[strcspn(name, "/=")] == '=';
}

Strings shell_argv(Arena *arena, const char *command)
{
    Strings words = {.arena = arena};
    if (shell_split(command, &words) && words.count && !shell_is_needed(&words))
        return words;
    return shell_argv_of_bash(arena, command);
}

Strings shell_argv_of_bash(Arena *arena, const char *command)
{
    Strings words = strings_of(arena, WORDS("bash", "-o", "pipefail", "-c"));
    size_t length = strlen(command);
    if (length <= SHELL_ARGUMENT_LIMIT) {
        strings_add(&words, command);
        return words;
    }
    strings_add_all(&words, WORDS("eval \"set --; $(printf %s \"$@\")\"", "bash"));
    for (size_t at = 0; at < length; at += SHELL_ARGUMENT_LIMIT)
        strings_add(&words,
                    copy_bytes(arena, command + at, strnlen(command + at, SHELL_ARGUMENT_LIMIT)));
    return words;
}
