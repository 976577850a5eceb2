#include "evidence/unwrap.h"

#include "evidence/reports.h"

#include <string.h>

enum { LINE_LIMIT = 4096, MOST_PREFIXES = 3, MOST_LINES = 3000, MAIL_WIDTH = 72, WIDEST_MAIL = 80 };
// So many lines do not all come near one width by chance.
enum { TELLING_JOINS = 3, TERMINAL_WIDTH = 80 };

typedef struct {
    const char *raw;  // with its quoting, and any space at its end
    const char *text; // without them or a log's prefix
    size_t width;     // as the wrapper saw it
    bool is_logged;   // it had a prefix
} Line;

typedef struct {
    Arena *arena;
    Pattern *begins, *unfinished;
    Line *lines;
    size_t count;
} Page;

// How a wrapper breaks lines. A terminal breaks them inside words too.
typedef struct {
    size_t width, widest; // the limit lies between these; both are 0 for no wrapper
    bool cuts_words;
} Wrapper;

static Line read_line(Arena *arena, Pattern *prefix, char *raw)
{
    raw[strnlen(raw, LINE_LIMIT)] = '\0';
    size_t quoting = strspn(raw, "> \t");
    Line line = {raw, trim(copy(arena, raw + quoting)), .width = 0};
    Groups found;
    line.width = quoting + strlen(line.text);
    for (int i = 0; i < MOST_PREFIXES && pattern_match(prefix, line.text, &found) == MATCH_FOUND;
         i++) {
        line.text = skip_space(found.start[0] + found.size[0]);
        line.is_logged = true;
    }
    return line;
}

// What goes between the two lines if they are one; NULL if they are not.
static const char *joint(const Page *page, Wrapper wrapper, const Line *line, const Line *next)
{
    if (!*line->text || !*next->text || next->is_logged || !wrapper.width ||
        reports_fits(page->begins, next->text))
        return NULL;
    if (wrapper.cuts_words) {
        bool has_space = ends_with(line->raw, " ") || *next->raw == ' ';
        if (strlen(line->raw) != wrapper.width)
            return NULL;
        return has_space ? " " : "";
    }
    bool would_fit = line->width + 1 + strcspn(next->text, " \t") <= wrapper.width;
    if (would_fit || (line->width > wrapper.widest && strchr(line->text, ' ')))
        return NULL;
    return " ";
}

static Layout lay_out(const Page *page, Wrapper wrapper)
{
    Layout layout = {.lines.arena = page->arena};
    for (size_t i = 0; i < page->count; i++) {
        const char *text = page->lines[i].text;
        while (i + 1 < page->count && strlen(text) < LINE_LIMIT) {
            const char *between = joint(page, wrapper, &page->lines[i], &page->lines[i + 1]);
            if (!between && !reports_fits(page->unfinished, text))
                break;
            layout.joins += between != NULL;
            text =
                format(page->arena, "%s%s%s", text, between ? between : " ", page->lines[++i].text);
        }
        strings_add(&layout.lines, text);
    }
    layout.is_likely =
        wrapper.cuts_words ? wrapper.width == TERMINAL_WIDTH : layout.joins >= TELLING_JOINS;
    return layout;
}

size_t unwrap(Evidence *evidence, char *text, Layout layouts[MOST_LAYOUTS])
{
    Arena *arena = evidence->arena;
    Page page = {arena, reports_common(evidence, "begins"), reports_common(evidence, "unfinished"),
                 .count = 0};
    Pattern *prefix = reports_common(evidence, "prefix");
    size_t longest = 0, widest = 0, count = 1;
    for (char *raw; (raw = next_line(&text));) {
        Line line = *APPEND(arena, page.lines, page.count) = read_line(arena, prefix, raw);
        longest = strlen(raw) > longest ? strlen(raw) : longest;
        // A single word may overstep the limit.
        if (strchr(line.text, ' ') && line.width > widest)
            widest = line.width;
    }
    layouts[0] = lay_out(&page, (Wrapper){0});
    // The last is for a text of which only a part was wrapped.
    const Wrapper wrappers[MOST_LAYOUTS - 1] = {
        {widest, widest, false},
        {longest, longest, true},
        {widest > WIDEST_MAIL ? MAIL_WIDTH : 0, WIDEST_MAIL, false}};
    for (size_t i = 0; i < COUNT(wrappers) && page.count <= MOST_LINES; i++) {
        layouts[count] = lay_out(&page, wrappers[i]);
        count += layouts[count].joins > 0;
    }
    return count;
}
