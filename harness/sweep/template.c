#include "sweep/template.h"

#include <ctype.h>
#include <string.h>

enum { NAME_LIMIT = 64 };

// `at` is on a $. Returns the length of the whole reference, or 0 if it is none.
static size_t take_name(const char *at, char name[NAME_LIMIT])
{
    size_t length = 0;
    if (isdigit((unsigned char)at[1]))
        length = 1;
    else if (at[1] == '{')
        length = strcspn(at + 2, "}\n");
    bool braced = at[1] == '{';
    if (!length || length >= NAME_LIMIT || (braced && at[2 + length] != '}'))
        return 0;
    memcpy(name, at + (braced ? 2 : 1), length);
    name[length] = '\0';
    return length + (braced ? 3 : 1);
}

static void add_indented(Text *out, const char *value, const char *line)
{
    size_t indent = strspn(line, " \t");
    for (const char *end; (end = strchr(value, '\n')); value = end + 1) {
        text_add_bytes(out, value, (size_t)(end + 1 - value));
        text_add_bytes(out, line, indent);
    }
    text_add(out, value);
}

const char *template_fill(Arena *arena, const char *template, TemplateLookup *look_up,
                          const void *context)
{
    Text out = {.arena = arena};
    const char *line = template;
    for (const char *at = template; *at;) {
        char name[NAME_LIMIT];
        size_t length = *at == '$' ? take_name(at, name) : 0;
        const char *value = NULL;
        if (length)
            value = equal(name, "space") ? " " : look_up(context, name);
        size_t indent = strspn(line, " \t");
        if (!value) {
            text_add_char(&out, *at);
            line = *at == '\n' ? at + 1 : line;
            at += starts_with(at, "$$") ? 2 : 1;
        } else if (!*value && at == line + indent && at[length] == '\n') {
            out.size -= indent;
            line = at = at + length + 1;
        } else {
            add_indented(&out, value, line);
            at += length;
        }
    }
    text_add_char(&out, '\0');
    return out.bytes;
}

Strings template_names(Arena *arena, const char *template)
{
    Strings names = {.arena = arena};
    for (const char *at = template; (at = strchr(at, '$')); at += starts_with(at, "$$") ? 2 : 1) {
        char name[NAME_LIMIT];
        if (take_name(at, name) && !equal(name, "space"))
            strings_add(&names, format(arena, "%s%s", at[1] == '{' ? "" : "$", name));
    }
    return names;
}

const char *template_from_value(Arena *arena, const char *value)
{
    Text text = {.arena = arena};
    for (const char *at; (at = strstr(value, "\\n")); value = at + strlen("\\n")) {
        bool escaped = at > value && at[-1] == '\\';
        // A value that goes on in the file's next line has a space there.
        bool follows_space = at > value && at[-1] == ' ';
        text_add_bytes(&text, value, (size_t)(at - value) - follows_space);
        text_add(&text, escaped ? "n" : "\n");
    }
    text_add(&text, value);
    return text_string(&text);
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

bool text_uses_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return true;
    return false;
}

static const char *drop_unused(Arena *arena, const char *text)
{
    static const char mark[] = "${if ";
    const char *at = strstr(text, mark), *close = at ? strpbrk(at, "}\n") : NULL;
    if (!close || *close != '}' || !strchr(close, '\n'))
        return text;
    const char *start = at, *next = strchr(close, '\n') + 1;
    while (start > text && start[-1] != '\n')
        start--;
    const char *later = drop_unused(arena, next);
    const char *word = copy_bytes(arena, at + strlen(mark), (size_t)(close - at) - strlen(mark));
    if (!text_uses_word(later, word))
        return format(arena, "%.*s%s", (int)(start - text), text, later);
    return format(arena, "%.*s%.*s%s", (int)(at - text), text, (int)(next - close - 1), close + 1,
                  later);
}

const char *template_tidy(Arena *arena, const char *text)
{
    Text out = {.arena = arena};
    char *cursor = copy(arena, drop_unused(arena, text));
    const char *blank = NULL;
    for (const char *line; (line = next_line(&cursor));) {
        if (!*skip_space(line)) {
            blank = line;
            continue;
        }
        // No gap is wanted at the end of a block.
        if (blank && out.size && strlen(blank) <= strspn(line, " "))
            text_add_char(&out, '\n');
        text_format(&out, "%s\n", line);
        blank = NULL;
    }
    return text_string(&out);
}
