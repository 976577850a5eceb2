// Only the elements that carry a verdict are read: testcase, and in it failure, error and skipped.
#include "protocol/protocol.h"

#include <ctype.h>
#include <string.h>

enum { OUTPUT_LIMIT = 4096 };

static const char *decoded(Arena *arena, const char *start, const char *end)
{
    static const char *const entities[] = {"<&lt;",   ">&gt;",   "&&amp;", "\"&quot;",
                                           "'&apos;", "\n&#10;", "\t&#9;"};
    Text text = {.arena = arena};
    while (start < end && text.size < OUTPUT_LIMIT) {
        size_t i = 0;
        while (i < COUNT(entities) && !starts_with(start, entities[i] + 1))
            i++;
        text_add_bytes(&text, i < COUNT(entities) ? entities[i] : start, 1);
        start += i < COUNT(entities) ? strlen(entities[i] + 1) : 1;
    }
    return text_string(&text);
}

// Just past the tag, the comment or the CDATA section that starts at `at`; NULL if it does not end.
static const char *skip_markup(const char *at)
{
    const char *closing = starts_with(at, "<!--") ? "-->" : NULL;
    if (starts_with(at, "<![CDATA["))
        closing = "]]>";
    if (closing)
        return strstr(at, closing) ? strstr(at, closing) + strlen(closing) : NULL;
    for (; at && *at && *at != '>'; at++)
        if (*at == '"' || *at == '\'') {
            at = strchr(at + 1, *at);
            if (!at)
                return NULL;
        }
    return *at ? at + 1 : NULL;
}

static bool is_tag(const char *at, const char *name)
{
    return starts_with(at + 1, name) && strchr(" \t\r\n/>", at[1 + strlen(name)]);
}

// NULL if the tag has none. skip_markup() has found its quotes to be paired.
static const char *attribute(Arena *arena, const char *tag, const char *end, const char *name)
{
    for (const char *at = tag; at < end; at++) {
        const char *equals = starts_with(at + 1, name) ? skip_space(at + 1 + strlen(name)) : "";
        const char *quote =
            isspace((unsigned char)*at) && *equals == '=' ? skip_space(equals + 1) : "";
        if (*quote == '"' || *quote == '\'')
            return decoded(arena, quote + 1, strchr(quote + 1, *quote));
        if (*at == '"' || *at == '\'')
            at = strchr(at + 1, *at);
    }
    return NULL;
}

static const char *test_name(Arena *arena, const char *tag, const char *end)
{
    const char *name = attribute(arena, tag, end, "name"),
               *class = attribute(arena, tag, end, "classname");
    if (!name)
        name = "unnamed";
    return class && *class ? format(arena, "%s.%s", class, name) : name;
}

static void take_verdict(Arena *arena, const char *tag, const char *end, Fate fate, Part *test)
{
    const char *message = attribute(arena, tag, end, "message"), *text = "";
    if (end[-2] != '/' && starts_with(end, "<![CDATA[") && skip_markup(end))
        text = decoded(arena, end + strlen("<![CDATA["), skip_markup(end) - strlen("]]>"));
    else if (end[-2] != '/')
        text = decoded(arena, end, end + strcspn(end, "<"));
    if (test->fate == FATE_FAILED)
        return;
    if (!message || !*message)
        message = *skip_space(text) ? skip_space(text) : "the driver gave no reason";
    *test = (Part){test->name, fate, .reason = first_line(arena, message),
                   .output = fate == FATE_FAILED ? text : NULL};
}

TestOutcomes junit_read(Arena *arena, const char *xml)
{
    TestOutcomes outcomes = {0};
    Part *open = NULL;
    int depth = 0;
    bool has_suite = false;
    for (const char *at = xml, *end; (at = strchr(at, '<')) && (end = skip_markup(at)); at = end) {
        bool is_empty = end[-2] == '/';
        if (!strchr("!?", at[1]) && !is_empty)
            depth += at[1] == '/' ? -1 : 1;
        if (is_tag(at, "testsuite") || is_tag(at, "testsuites"))
            has_suite = true;
        if (is_tag(at, "testcase")) {
            open = APPEND(arena, outcomes.tests, outcomes.count);
            *open = (Part){test_name(arena, at, end), .fate = FATE_PASSED};
        } else if (open && (is_tag(at, "failure") || is_tag(at, "error"))) {
            take_verdict(arena, at, end, FATE_FAILED, open);
        } else if (open && is_tag(at, "skipped")) {
            take_verdict(arena, at, end, FATE_SKIPPED, open);
        } else if (is_tag(at, "failure") || is_tag(at, "error")) {
            outcomes.problem = "the driver's XML has a failure outside any test";
        }
        if (is_tag(at, "/testcase") || (is_tag(at, "testcase") && is_empty))
            open = NULL;
    }
    if (open && open->fate == FATE_PASSED) {
        open->fate = FATE_UNREACHED;
        outcomes.in_flight = open->name;
    }
    if (depth)
        outcomes.problem = "the driver's XML is cut short";
    else if (!outcomes.count && has_suite)
        outcomes.skipped = "the driver's XML says that it ran no test";
    else if (!outcomes.count && !outcomes.problem)
        outcomes.problem = "the driver wrote no test to %{results}";
    return outcomes;
}
