#include "cli/options.h"

#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

void options_add(Options *options, const Option *table)
{
    for (; table->name; table++)
        *APPEND(options->arena, options->items, options->count) = *table;
}

// Sets *attached to the value in "--name=value" or "-xvalue".
static const Option *find(const Options *options, const char *word, const char **attached,
                          Error *error)
{
    size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *name = copy_bytes(options->arena, word, length);
    Strings names = {.arena = options->arena};
    *attached = NULL;
    if (word[length] == '=')
        *attached = word + length + 1;
    else if (word[length])
        *attached = word + length;
    for (EACH(const Option, option, options->items, options->count)) {
        if (equal(name, option->name) || (option->letter && word[1] == option->letter))
            return option;
        strings_add(&names, option->name);
    }
    const char *meant = nearest(word[1] == '-' ? name : word, &names);
    error_set(error, "unknown flag '%s'; %s", word[1] == '-' ? name : word,
              meant ? format(options->arena, "did you mean '%s'?", meant)
                    : "--help lists the flags");
    return NULL;
}

static bool store(Arena *arena, const Option *option, const char *value, Error *error)
{
    if (!value || (!*value && !option->text))
        return fail(error, "%s needs a value: %s %s", option->name, option->name, option->value);
    if (option->text) {
        *option->text = value;
    } else if (option->number) {
        double *number = option->number;
        if (!parse_number(value, number) || *number <= 0 || *number > 1e15 ||
            (option->whole && *number != (double)(long long)*number))
            return fail(error, "%s needs a %snumber above zero, not '%s'", option->name,
                        option->whole ? "whole " : "", value);
    } else if (option->list) {
        option->list->arena = arena;
        strings_add_all(option->list, split_words(arena, value).items);
    } else {
        option->each->arena = arena;
        strings_add(option->each, value);
    }
    return true;
}

bool options_parse(Options *options, char **words, bool stop_early, Strings *operands, Error *error)
{
    while (*words && !(stop_early && operands->count)) {
        const char *word = *words++, *value;
        if (equal(word, "--"))
            break;
        if (word[0] != '-' || !word[1]) {
            strings_add(operands, word);
            continue;
        }
        const Option *option = find(options, word, &value, error);
        if (!option)
            return false;
        if (option->flag && value)
            return fail(error, "%s takes no value", option->name);
        if (option->flag) {
            *option->flag = true;
            continue;
        }
        if (!value && *words)
            value = *words++;
        if (!store(options->arena, option, value, error))
            return false;
    }
    for (; *words; options->after_dashes++)
        strings_add(operands, *words++);
    return true;
}

void options_print_help(const Options *options)
{
    for (EACH(const Option, option, options->items, options->count)) {
        const char *letter = option->letter ? format(options->arena, "-%c,", option->letter) : "";
        const char *usage =
            format(options->arena, "%s %s", option->name, text_or(option->value, ""));
        printf("  %-3s %-27s %s\n", letter, usage, option->help);
    }
}
