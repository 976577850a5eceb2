#include "suite/dejagnu.h"

#include "base/ini.h"
#include "base/path.h"
#include "base/shell.h"
#include "suite/expression.h"
#include "suite/lane.h"
#include "suite/tcl.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { NESTING_LIMIT = 50 };

typedef struct {
    Arena *arena;
    const Strings *features;
    const char *triple, *flags;
    Ini keywords; // platform/dejagnu.ini
    Dejagnu plan;
    const char *name; // of the directive being read
    Strings words;    // its arguments
    Strings additional_options;
    Text output;
    const char *other_targets; // why the dg-do lines so far select nothing here; or NULL
    const char *action_xfail;
    bool is_selected;
} Reader;

static void refuse(Reader *reader, const char *reason)
{
    if (!reader->plan.unsupported)
        reader->plan.unsupported = reason;
}

static void not_understood(Reader *reader, const char *what)
{
    refuse(reader, format(reader->arena, "bringup does not understand %s", what));
}

// The file's keys are in lower case, with - for _.
static const char *look_up(const Reader *reader, const char *section, const char *keyword)
{
    char *key = copy(reader->arena, keyword);
    for (char *at = key; (at = strchr(at, '_'));)
        *at = '-';
    for (EACH(const IniEntry, entry, reader->keywords.entries, reader->keywords.count))
        if (equal(entry->section, section) && equal(entry->key, key))
            return entry->value;
    return NULL;
}

static bool has_keyword(Reader *reader, const char *keyword)
{
    const char *expression = look_up(reader, "effective-targets", keyword);
    if (!expression)
        not_understood(
            reader, format(reader->arena, "the effective target %s of %s", keyword, reader->name));
    return expression && expression_holds(expression, reader->features);
}

// Triples, of which one must match; a keyword; or an expression of such selectors.
static bool selects(Reader *reader, const char *selector, int depth)
{
    Strings words = tcl_words(reader->arena, selector);
    if (!words.count || depth > NESTING_LIMIT) {
        not_understood(reader, format(reader->arena, "the selector of %s", reader->name));
        return false;
    }
    if (words.count == 2 && equal(words.items[0], "!"))
        return !selects(reader, words.items[1], depth + 1);
    bool needs_all = words.count > 2 && equal(words.items[1], "&&"), any = false, all = true;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool holds;
        if (equal(word, "&&") || equal(word, "||"))
            continue;
        if (strpbrk(word, " \t{"))
            holds = selects(reader, word, depth + 1);
        else if (strchr(word, '-') != strrchr(word, '-'))
            holds = fnmatch(word, reader->triple, 0) == 0;
        else
            holds = has_keyword(reader, word);
        any = any || holds;
        all = all && holds;
    }
    return needs_all ? all : any;
}

static const char *argument(const Reader *reader, size_t index)
{
    return index < reader->words.count ? reader->words.items[index] : "";
}

// What follows `mark` in a clause such as "target a b xfail c"; NULL if it has no such mark.
static const char *after_mark(Reader *reader, const char *clause, const char *mark)
{
    Strings words = tcl_words(reader->arena, clause);
    Text selector = {.arena = reader->arena};
    bool is_inside = false;
    for (size_t i = 0; i < words.count; i++)
        if (equal(words.items[i], "target") || equal(words.items[i], "xfail"))
            is_inside = equal(words.items[i], mark);
        else if (!i)
            not_understood(reader, format(reader->arena, "{%s} in %s", clause, reader->name));
        else if (is_inside)
            text_format(&selector, equal(words.items[i], "!") ? "%s " : "{%s} ", words.items[i]);
    return selector.bytes;
}

static bool is_for_target(Reader *reader, const char *clause)
{
    const char *selector = after_mark(reader, clause, "target");
    return !selector || selects(reader, selector, 0);
}

static const char *xfail_in(Reader *reader, const char *clause)
{
    const char *selector = after_mark(reader, clause, "xfail");
    if (!selector || !selects(reader, selector, 0))
        return NULL;
    return format(reader->arena, "%s {%s}", reader->name, clause);
}

// Each element lists patterns, all of which must match some flag.
static bool flags_match(const Reader *reader, const char *alternatives)
{
    Strings each = tcl_words(reader->arena, alternatives),
            flags = split_words(reader->arena, reader->flags);
    strings_add_all(&flags, reader->plan.options.items);
    strings_add_all(&flags, reader->additional_options.items);
    for (size_t i = 0; i < each.count; i++) {
        Strings patterns = split_words(reader->arena, each.items[i]);
        size_t matched = 0;
        for (size_t j = 0; j < patterns.count; j++) {
            bool found = equal(patterns.items[j], "*");
            for (size_t k = 0; k < flags.count && !found; k++)
                found = fnmatch(patterns.items[j], flags.items[k], 0) == 0;
            matched += found;
        }
        if (patterns.count && matched == patterns.count)
            return true;
    }
    return false;
}

// COMMENT SELECTOR [WITH-FLAGS [WITHOUT-FLAGS]]. Returns the reason if it holds, and else `before`.
static const char *conditional(Reader *reader, const char *before)
{
    if (reader->words.count > 1 && !selects(reader, argument(reader, 1), 0))
        return before;
    if (reader->words.count > 2 && !flags_match(reader, argument(reader, 2)))
        return before;
    if (flags_match(reader, argument(reader, 3)))
        return before;
    return format(reader->arena, "%s \"%s\"", reader->name, argument(reader, 0));
}

// Several dg-do lines are alternatives, of which the last that selects this target stands.
static void read_action(Reader *reader)
{
    const char *action = argument(reader, 0), *clause = argument(reader, 1);
    Dejagnu *plan = &reader->plan;
    if (!is_for_target(reader, clause)) {
        reader->other_targets = format(reader->arena, "dg-do %s is only for {%s}", action, clause);
        return;
    }
    reader->is_selected = true;
    if (equal(action, "run"))
        plan->action = DEJAGNU_RUN;
    else if (equal(action, "link"))
        plan->action = DEJAGNU_LINK;
    else if (equal(action, "compile") || equal(action, "assemble"))
        plan->action = DEJAGNU_COMPILE;
    else
        not_understood(reader, format(reader->arena, "dg-do %s", action));
    const char *xfail = xfail_in(reader, clause);
    if (xfail || !*clause)
        reader->action_xfail = xfail;
}

static void read_output(Reader *reader)
{
    if (!is_for_target(reader, argument(reader, 1)))
        return;
    if (xfail_in(reader, argument(reader, 1)))
        reader->plan.output_xfail = xfail_in(reader, argument(reader, 1));
    // grep takes a line break in a pattern for the start of another.
    for (const char *at = argument(reader, 0); *at; at++)
        text_format(&reader->output, *at == '\n' ? "\\n" : "%c", *at);
}

static void read_requirement(Reader *reader, const char *keyword, const char *clause)
{
    if (is_for_target(reader, clause) && !has_keyword(reader, keyword))
        refuse(reader, format(reader->arena, "it needs the effective target %s", keyword));
}

static void read_named_options(Reader *reader)
{
    const char *options = look_up(reader, "added-options", argument(reader, 0));
    if (!options)
        not_understood(reader, format(reader->arena, "dg-add-options %s", argument(reader, 0)));
    strings_add_all(&reader->additional_options, split_words(reader->arena, options).items);
}

// Quotes group, as in a shell. A word that a shell would expand is taken as it stands.
static Strings option_words(Arena *arena, const char *options)
{
    Strings words = {.arena = arena};
    for (const char *at = skip_space(options), *end; *at; at = skip_space(end)) {
        end = shell_take_word(at, &words);
        if (!end) {
            end = at + strcspn(at, " \t");
            strings_add(&words, copy_bytes(arena, at, (size_t)(end - at)));
        }
    }
    return words;
}

// For the directives of the form VALUE [{ target SELECTOR }]. False for any other.
static bool read_valued(Reader *reader)
{
    Dejagnu *plan = &reader->plan;
    const char *name = reader->name, *value = argument(reader, 0);
    Strings valued = split_words(
        reader->arena,
        "dg-options dg-additional-options dg-additional-sources dg-timeout dg-timeout-factor");
    if (!strings_have(&valued, name))
        return false;
    if (!is_for_target(reader, argument(reader, 1)))
        return true;
    Strings words = option_words(reader->arena, value);
    if (equal(name, "dg-options"))
        plan->options = words;
    else if (equal(name, "dg-additional-options"))
        strings_add_all(&reader->additional_options, words.items);
    else if (equal(name, "dg-additional-sources"))
        strings_add_all(&plan->sources, words.items);
    else
        *(equal(name, "dg-timeout") ? &plan->timeout : &plan->timeout_factor) = strtod(value, NULL);
    return true;
}

static void read_directive(Reader *reader)
{
    Dejagnu *plan = &reader->plan;
    const char *name = reader->name, *needed = look_up(reader, "requirements", name);
    if (equal(name, "dg-do"))
        read_action(reader);
    else if (equal(name, "dg-output"))
        read_output(reader);
    else if (equal(name, "dg-skip-if"))
        refuse(reader, conditional(reader, NULL));
    else if (equal(name, "dg-xfail-if"))
        plan->build_xfail = conditional(reader, plan->build_xfail);
    else if (equal(name, "dg-xfail-run-if"))
        plan->run_xfail = conditional(reader, plan->run_xfail);
    else if (equal(name, "dg-shouldfail"))
        plan->must_fail = conditional(reader, NULL) || plan->must_fail;
    else if (equal(name, "dg-require-effective-target"))
        read_requirement(reader, argument(reader, 0), argument(reader, 1));
    else if (equal(name, "dg-add-options"))
        read_named_options(reader);
    else if (needed && !expression_holds(needed, reader->features))
        refuse(reader, format(reader->arena, "the target does not meet %s", name));
    else if (!needed && !read_valued(reader))
        not_understood(reader, name);
}

static void read_line(Reader *reader, const char *line)
{
    for (const char *at = line; (at = strchr(at, '{')); at++) {
        if (!strchr(" \t", at[1]) || !starts_with(skip_space(at + 1), "dg-"))
            continue;
        const char *close = tcl_closing_brace(at);
        if (!close) {
            not_understood(reader, format(reader->arena, "%.40s, which has no closing brace", at));
            return;
        }
        Strings words =
            tcl_words(reader->arena, copy_bytes(reader->arena, at + 1, (size_t)(close - at - 1)));
        reader->name = words.items[0];
        reader->words = (Strings){.items = words.items + 1, .count = words.count - 1};
        read_directive(reader);
        at = close;
    }
}

Dejagnu dejagnu_read(Arena *arena, const char *text, const Settings *settings,
                     const Strings *features, const char *flags)
{
    Strings none = {.arena = arena};
    Reader reader = {arena,
                     features,
                     full_triple(arena, settings),
                     flags,
                     .plan = {.options = none, .sources = none},
                     .additional_options = none,
                     .output.arena = arena};
    Error error;
    const char *path =
        path_join(arena, settings_get(arena, settings, KEY_INSTALLED), "platform/dejagnu.ini");
    if (!ini_read(arena, path, &reader.keywords, &error))
        refuse(&reader, copy(arena, error.text));
    char *cursor = copy(arena, text);
    for (const char *line; (line = next_line(&cursor));)
        read_line(&reader, line);
    if (!reader.is_selected)
        refuse(&reader, reader.other_targets);
    if (reader.action_xfail)
        *(reader.plan.action == DEJAGNU_RUN ? &reader.plan.run_xfail : &reader.plan.build_xfail) =
            reader.action_xfail;
    strings_add_all(&reader.plan.options, reader.additional_options.items);
    reader.plan.output = reader.output.bytes;
    return reader.plan;
}
