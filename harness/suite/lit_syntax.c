#include "suite/lit_syntax.h"

#include "base/path.h"
#include "suite/expression.h"

#include <ctype.h>
#include <string.h>

enum { NESTING_LIMIT = 100, SIZE_LIMIT = 1 << 20 };

static Binding *find(const Bindings *bindings, const char *name)
{
    for (EACH(Binding, each, bindings->items, bindings->count))
        if (equal(each->name, name))
            return each;
    return NULL;
}

bool lit_define(Arena *arena, const Directive *line, const Bindings *builtin, Bindings *defined,
                Error *error)
{
    const char *text = line->text, *end = text + strlen("%{");
    if (!starts_with(text, "%{") || !(isalpha((unsigned char)*end) || *end == '_'))
        return fail(error, "write %%{name} = value, with a name that starts with a letter or _");
    while (isalnum((unsigned char)*end) || (*end && strchr("-_:", *end)))
        end++;
    if (*end != '}' || *skip_space(end + 1) != '=')
        return fail(error,
                    "write %%{name} = value, with only letters, digits, -, _ and : in the name");
    const char *name = copy_bytes(arena, text + 1, (size_t)(end - text));
    const char *value = skip_space(skip_space(end + 1) + 1);
    Binding *earlier = find(defined, name);
    bool exists = earlier || find(builtin, name);
    if (line->kind == DIRECTIVE_DEFINE && exists)
        return fail(error, "%%%s is defined already; use REDEFINE:", name);
    if (line->kind == DIRECTIVE_REDEFINE && !exists)
        return fail(error, "%%%s is not defined yet; use DEFINE:", name);
    if (earlier)
        earlier->value = value;
    else
        bind_code(arena, defined, name, value);
    return true;
}

static const char *replace(Arena *arena, const char *text, const Binding *definition)
{
    Text result = {.arena = arena};
    while (*text && result.size < SIZE_LIMIT) {
        if (*text == '%' && starts_with(text + 1, definition->name)) {
            text_add(&result, definition->value);
            text += 1 + strlen(definition->name);
            continue;
        }
        size_t length = starts_with(text, "%%") ? 2 : 1;
        text_add_bytes(&result, text, length);
        text += length;
    }
    return text_string(&result);
}

typedef struct {
    const char *at;
    const Strings *features;
    int depth;
    Error *error;
} Parser;

static bool take_text(Parser *parser, Text *out);

// The parser is just past the %{.
static bool take_branch(Parser *parser, bool is_taken, Text *out)
{
    Text unused = {.arena = out->arena};
    if (++parser->depth > NESTING_LIMIT)
        return fail(parser->error, "%%if is nested more than %d deep", NESTING_LIMIT);
    if (!take_text(parser, is_taken ? out : &unused))
        return false;
    if (!starts_with(parser->at, "%}"))
        return fail(parser->error, "a branch of %%if has no %%}; add it");
    parser->depth--;
    parser->at += strlen("%}");
    return true;
}

static bool take_if(Parser *parser, Text *out)
{
    const char *start = parser->at + strlen("%if "), *open = strstr(start, "%{");
    if (!open)
        return fail(parser->error, "%%if has no %%{; write %%if FEATURE %%{ ... %%}");
    const char *condition = copy_bytes(out->arena, start, (size_t)(open - start));
    if (!expression_check(condition, NULL, parser->error))
        return fail_with_prefix(parser->error, "in %%if, ");
    bool holds = expression_holds(condition, parser->features);
    parser->at = open + strlen("%{");
    if (!take_branch(parser, holds, out))
        return false;
    if (!starts_with(skip_space(parser->at), "%else"))
        return true;
    parser->at = skip_space(skip_space(parser->at) + strlen("%else"));
    if (!starts_with(parser->at, "%{"))
        return fail(parser->error, "%%else has no %%{; write %%else %%{ ... %%}");
    parser->at += strlen("%{");
    return take_branch(parser, !holds, out);
}

// Stops at the end, and in a branch at its %}.
static bool take_text(Parser *parser, Text *out)
{
    while (*parser->at && !(parser->depth && starts_with(parser->at, "%}"))) {
        if (starts_with(parser->at, "%if ")) {
            if (!take_if(parser, out))
                return false;
            continue;
        }
        size_t length = starts_with(parser->at, "%%") ? 2 : 1;
        text_add_bytes(out, parser->at, length);
        parser->at += length;
    }
    return true;
}

// As in lit, each definition is applied once, the latest first, so it may use those before it.
const char *lit_expand(Arena *arena, const char *line, const Bindings *defined,
                       const Strings *features, Error *error)
{
    for (size_t i = defined->count; i--;)
        line = replace(arena, line, &defined->items[i]);
    Text out = {.arena = arena};
    if (!take_text(&(Parser){line, features, .error = error}, &out))
        return NULL;
    // A command that has come to nothing succeeds.
    return *skip_space(text_string(&out)) ? out.bytes : "true";
}

// What does not exist yet, such as %t, has the real path of its folder.
static const char *real_path(Arena *arena, const char *path)
{
    const char *real = path_real(arena, path);
    if (real || equal(path, "/") || *path != '/')
        return real ? real : path;
    return path_join(arena, real_path(arena, path_folder(arena, path)), path_name(path));
}

void lit_bind_paths(Arena *arena, Bindings *bindings)
{
    for (const char *const *letter = WORDS("s", "S", "p", "t", "T"); *letter; letter++) {
        const char *path = find(bindings, *letter)->value, *real = real_path(arena, path);
        bind_word(arena, bindings, format(arena, "/%s", *letter), path);
        bind_word(arena, bindings, format(arena, ":%s", *letter), path + (*path == '/'));
        bind_word(arena, bindings, format(arena, "{%s:real}", *letter), real);
        bind_word(arena, bindings, format(arena, "{/%s:real}", *letter), real);
        bind_word(arena, bindings, format(arena, "{/%s:regex_replacement}", *letter),
                  with_backslashes(arena, path, "@&"));
    }
    const char *name = path_name(find(bindings, "s")->value);
    bind_word(arena, bindings, "{s:basename}", name);
    bind_word(arena, bindings, "{t:stem}", name);
    for (const char *const *root = WORDS("{fs-src-root}", "{fs-tmp-root}", "{fs-sep}"); *root;
         root++)
        bind_word(arena, bindings, *root, "/");
}
