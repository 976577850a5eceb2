#include "facts/facts.h"

#include <string.h>

static const char *cell_text(Arena *arena, const Fact *fact)
{
    if (fact->value)
        return fact->value;
    if (fact->compiled)
        return format(arena, "%s (compiler only)", fact->compiled);
    return format(arena, "? (%s)", first_line(arena, fact->why_not));
}

void facts_table(Text *out, const FactSheet *sheets, size_t count)
{
    Arena *arena = out->arena;
    Strings *columns = arena_alloc(arena, (count + 1) * sizeof *columns);
    size_t *widths = arena_alloc(arena, (count + 1) * sizeof *widths);
    for (size_t i = 0; i <= count; i++) {
        const FactSheet *sheet = &sheets[i ? i - 1 : 0];
        columns[i].arena = arena;
        strings_add(&columns[i],
                    i ? format(arena, "%s (%s)", sheet->target, sheet->route->name) : "");
        for (size_t j = 0; j < sheet->count; j++)
            strings_add(&columns[i], i ? cell_text(arena, &sheet->facts[j]) : sheet->facts[j].name);
        for (size_t j = 0; j < columns[i].count && i < count; j++)
            if (strlen(columns[i].items[j]) + 3 > widths[i])
                widths[i] = strlen(columns[i].items[j]) + 3;
    }
    for (size_t row = 0; row < columns->count; row++)
        for (size_t i = 0; i <= count; i++)
            text_format(out, "%-*s%s", (int)widths[i], columns[i].items[row],
                        i == count ? "\n" : "");
}

// Text from outside must not end the comment that it is in.
static const char *in_comment(Arena *arena, const char *text)
{
    char *line = first_line(arena, text);
    for (char *at = line; (at = strchr(at, '*')); at++)
        if (at[1] == '/' || (at > line && at[-1] == '/'))
            *at = '.';
    return line;
}

static void add_definition(Text *out, const Fact *fact)
{
    if (equal(fact->type, "context")) {
        text_format(out, "#define %s(context) (", fact->macro);
        for (const char *at = fact->value; *at; at++) {
            bool is_uc = starts_with(at, "uc") && at[2] != '_' &&
                         (at == fact->value || strchr("() ", at[-1]));
            text_format(out, "%.*s", is_uc ? -1 : 1, is_uc ? "((ucontext_t *)(context))" : at);
            at += is_uc;
        }
        text_add(out, ")\n");
    } else if (equal(fact->type, "flag")) {
        text_format(out, "#define %s %d\n", fact->macro, equal(fact->value, "yes"));
    } else if (equal(fact->type, "signal")) {
        text_format(out, "#define %s %s\n", fact->macro,
                    equal(fact->value, "none") ? "0" : fact->value);
    } else {
        text_format(out, equal(fact->type, "text") ? "#define %s \"%s\"\n" : "#define %s %s\n",
                    fact->macro, fact->value);
    }
}

void facts_header(Text *out, const FactSheet *sheet)
{
    Arena *arena = out->arena;
    text_format(
        out,
        "/* Facts about %s, from `bringup facts`. Route %s: %s.\n"
        " * Include this before any system header. A signal of 0 means none. */\n"
        "#ifndef PORT_H\n#define PORT_H\n\n#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n"
        "#include <signal.h>\n#include <ucontext.h>\n",
        in_comment(arena, sheet->target), sheet->route->name, sheet->route->meaning);
    for (EACH(const Fact, fact, sheet->facts, sheet->count)) {
        text_format(out, "\n/* %s: %s */\n", fact->name, fact->description);
        Fact told = *fact;
        if (!fact->value && fact->compiled) {
            text_add(out, "/* From the compiler alone: no run has borne it out. */\n");
            told.value = fact->compiled;
        }
        if (told.value)
            add_definition(out, &told);
        else
            text_format(out, "/* %s is not established: %s%s%s */\n", fact->macro,
                        in_comment(arena, fact->why_not), fact->seen ? "; it gave " : "",
                        fact->seen ? in_comment(arena, fact->seen) : "");
    }
    text_add(out, "\n#endif\n");
}

json_t *facts_json(const FactSheet *sheet)
{
    json_t *json = json_object(), *facts = json_object();
    json_set_text(json, "target", sheet->target);
    json_set_text(json, "route", sheet->route->name);
    for (EACH(const Fact, fact, sheet->facts, sheet->count)) {
        json_t *entry = json_pack("{sb}", "established", fact->value != NULL);
        json_set_text(entry, "value", fact->value);
        json_set_text(entry, "compiler", fact->compiled);
        json_set_text(entry, "reason", fact->why_not);
        json_set_text(entry, "seen", fact->seen);
        json_set_text(entry, "description", fact->description);
        json_object_set_new(facts, fact->name, entry);
    }
    json_object_set_new(json, "facts", facts);
    return json;
}
