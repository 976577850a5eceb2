// Putting text into shell commands so that it stays text, and taking simple commands apart.
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/text.h"

// Linux passes no argument of over 128 KiB, so longer code than this goes to bash another way.
enum { SHELL_ARGUMENT_LIMIT = 100000 };

const char *shell_quote(Arena *arena, const char *word);
const char *shell_join(Arena *arena, const char *const *words); // words may be NULL

// The same command in printable text: printf makes any bytes that are not.
const char *shell_printable(Arena *arena, const char *command);

// Adds `word` to a half-written command, escaped for whatever quotes are open at its end.
void shell_add_word(Text *command, const char *word);
// Adds a piece of shell code. Inside quotes it is escaped, for the shell that will get it later.
void shell_add_code(Text *command, const char *code);

// Whether one of `marks` starts a word of `code`, outside quotes. A # there begins a comment.
bool shell_has_bare(const char *code, const char *marks);

// Splits a command that is only words and quotes. False if it needs a shell.
bool shell_split(const char *command, Strings *words);
// Adds one word of such a command. Returns what follows it; NULL if it needs a shell.
const char *shell_take_word(const char *at, Strings *words);
// Whether these words are an assignment, or a command that the shell has its own idea of.
bool shell_is_needed(const Strings *words);
// The argv that runs `command`: its own words if it is that simple, else bash.
Strings shell_argv(Arena *arena, const char *command);
Strings shell_argv_of_bash(Arena *arena, const char *command); // however simple it is

#endif
