#include "sweep/comment.h"

#include <string.h>

// A space inside a comment's mark means nothing to C or to a reader, and keeps the comment whole.
static const char *defused(Arena *arena, const char *text, const char *mark)
{
    return replace_all(arena, text, mark, format(arena, "%c %s", *mark, mark + 1));
}

// Where a comment has an end, its lines start with a star, after which a directive is recognised.
static const char *with_mark(Arena *arena, const LanguageFolder *language, const char *mark,
                             const char *text)
{
    Text out = {.arena = arena};
    bool is_block = *language->comment_end && *text;
    if (is_block) {
        text = defused(arena, defused(arena, text, language->comment), language->comment_end);
        text_format(&out, "%s\n", language->comment);
    }
    char *cursor = copy(arena, text);
    for (const char *line; (line = next_line(&cursor));)
        text_format(&out, "%s%s%s%s\n", is_block ? " *" : language->comment, mark, *line ? " " : "",
                    line);
    if (is_block)
        text_format(&out, "%s\n", language->comment_end);
    return text_string(&out);
}

const char *commented(Arena *arena, const LanguageFolder *language, const char *text)
{
    return with_mark(arena, language, "", text);
}

const char *commented_c(Arena *arena, const LanguageFolder *language, const char *text)
{
    return with_mark(arena, language, "|", text);
}

const char *uncommenting_c(Arena *arena, const LanguageFolder *language)
{
    return format(arena, "sed -n 's,^%s|,,p' %%s > native.c",
                  *language->comment_end ? " [*]" : language->comment);
}
