#include "suite/tcl.h"

#include <ctype.h>
#include <string.h>

const char *tcl_closing_brace(const char *open)
{
    int depth = 0;
    for (const char *at = open; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '{')
            depth++;
        else if (*at == '}' && !--depth)
            return at;
    }
    return NULL;
}

static char unescaped(char letter)
{
    static const char letters[] = "nrtfv", meanings[] = "\n\r\t\f\v";
    const char *found = strchr(letters, letter);
    if (!found)
        return letter;
    return meanings[found - letters];
}

// Returns what follows the word.
static const char *take_plain_word(const char *at, Strings *words)
{
    Text word = {.arena = words->arena};
    bool is_quoted = *at == '"';
    for (at += is_quoted; *at && (is_quoted ? *at != '"' : !isspace((unsigned char)*at)); at++)
        if (*at == '\\' && at[1])
            text_add_char(&word, unescaped(*++at));
        else
            text_add_char(&word, *at);
    strings_add(words, text_string(&word));
    return *at ? at + 1 : at;
}

Strings tcl_words(Arena *arena, const char *list)
{
    Strings words = {.arena = arena};
    for (const char *at = skip_space(list); *at; at = skip_space(at)) {
        const char *close = *at == '{' ? tcl_closing_brace(at) : NULL;
        if (close) {
            strings_add(&words, copy_bytes(arena, at + 1, (size_t)(close - at - 1)));
            at = close + 1;
        } else {
            at = take_plain_word(at, &words);
        }
    }
    return words;
}
