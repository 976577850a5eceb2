#include "evidence/reports.h"

#include "base/path.h"

#include <string.h>

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && !equal(word, *words))
        words++;
    return *words != NULL;
}

static bool check_entry(const Ini *file, const IniEntry *entry, Error *error)
{
    if (!is_one_of(entry->section, WORDS("common", "format", "assertion", "words")))
        return fail_at(error, file->path, entry->line, 0,
                       "write [common], [format NAME], [assertion NAME] or [words NAME]");
    if (!entry->key || is_one_of(entry->key, WORDS("cause", "summary", "fix", "settle", "remark",
                                                   "next", "signal", "code", "ends", "word",
                                                   "stack-wins", "last-resort", "in-handler")))
        return true;
    if (!starts_with_any(entry->key, WORDS("take-", "frame-", "more-")) &&
        !is_one_of(entry->key, WORDS("mark", "needs", "unless", "sure", "stack-from", "stack-until",
                                     "registers-from", "prefix", "begins", "unfinished", "aborting",
                                     "trampoline", "outermost", "harmless")))
        return fail_at(error, file->path, entry->line, 0,
                       "unknown key '%s'; the head of platform/reports.ini lists the keys",
                       entry->key);
    if (!pattern_check(entry->value, error))
        return fail_at(error, file->path, entry->line, 0, "mend this pattern: %s", error->text);
    return true;
}

static void add_file(Evidence *evidence, const char *path, bool is_checked)
{
    Arena *arena = evidence->arena;
    Ini file;
    Error error;
    bool good = ini_read(arena, path, &file, &error);
    for (size_t i = 0; good && is_checked && i < file.count; i++)
        good = check_entry(&file, &file.entries[i], &error);
    if (!good)
        strings_add_once(&evidence->remarks, copy(arena, error.text));
    for (size_t i = 0; good && i < file.count; i++)
        *APPEND(arena, evidence->reports.entries, evidence->reports.count) = file.entries[i];
}

const Ini *reports_load(Evidence *evidence)
{
    Arena *arena = evidence->arena;
    if (evidence->reports.path)
        return &evidence->reports;
    const char *own = settings_get(arena, evidence->settings, KEY_REPORT_PATTERNS);
    evidence->reports.path = path_join(
        arena, settings_get(arena, evidence->settings, KEY_INSTALLED), "platform/reports.ini");
    if (*own)
        add_file(evidence, own, true);
    add_file(evidence, evidence->reports.path, false);
    return &evidence->reports;
}

bool reports_is_heading(const Ini *reports, size_t index, const char *kind)
{
    return !reports->entries[index].key && equal(reports->entries[index].section, kind);
}

Pattern *reports_compile(Arena *arena, const char *pattern)
{
    return pattern ? pattern_compile(arena, pattern, PATTERN_EXACT_CASE, &(Error){0}) : NULL;
}

bool reports_match(Arena *arena, const char *pattern, const char *text, Groups *found)
{
    return pattern_match(reports_compile(arena, pattern), text, found) == MATCH_FOUND;
}

Pattern *reports_common(Evidence *evidence, const char *key)
{
    const Ini *reports = reports_load(evidence);
    Strings choices = {.arena = evidence->arena};
    for (EACH(const IniEntry, entry, reports->entries, reports->count))
        if (equal(entry->section, "common") && equal(entry->key, key))
            strings_add(&choices, entry->value);
    if (!choices.count)
        return NULL;
    return reports_compile(evidence->arena, strings_join(evidence->arena, &choices, "|"));
}

bool reports_fits(Pattern *pattern, const char *text)
{
    return text && pattern_match(pattern, text, NULL) == MATCH_FOUND;
}

// With %1 and its like replaced by what those groups took.
static const char *filled_in(Arena *arena, const char *sentence, const Groups *found)
{
    Text text = {.arena = arena};
    for (const char *at = sentence; at && *at; at++)
        if (*at == '%' && at[1] >= '1' && at[1] <= '9')
            text_add(&text, group_text(arena, found, (size_t)(*++at - '0')));
        else
            text_add_char(&text, *at);
    return text_string(&text);
}

Statement reports_statement(Evidence *evidence, size_t heading, const char *line,
                            const Groups *found)
{
    Arena *arena = evidence->arena;
    const Ini *reports = reports_load(evidence);
    const char *summary = ini_value_under(reports, heading, "summary");
    const char *settle = ini_value_under(reports, heading, "settle");
    return (Statement){line,
                       ini_value_under(reports, heading, "cause"),
                       filled_in(arena, summary, found),
                       filled_in(arena, ini_value_under(reports, heading, "fix"), found),
                       .settle = settle ? filled_in(arena, settle, found) : NULL,
                       .is_particular = summary && strchr(summary, '%')};
}
