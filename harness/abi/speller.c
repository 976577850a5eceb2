#include "abi/speller.h"

#include "base/suggest.h"
#include "sweep/template.h"

#include <ctype.h>
#include <string.h>

enum { DEPTH_LIMIT = 40, MOST_PARAMETERS_WITH_LIVE_VALUES = 4 };

typedef struct {
    size_t number;
    Direction direction;
    Signature signature;
    Leaves leaves;
    bool is_direct; // it does not go through the shim, which follows one call at a time, and has
                    // room for only 64 bits of a register
} Item;

typedef struct {
    Arena *arena;
    const LanguageFolder *language, *speaker;
    Item *items;
    size_t count;
    Strings aggregates; // inner ones first
    bool is_batch;
} Program;

// What a template is about. Inside a list, each element has a scope of its own.
typedef struct {
    const Program *program;
    const Item *item;  // or NULL
    const char *type;  // of a parameter, a result, a member, a value or an aggregate; or NULL
    const char *name;  // "a0", "m1", "result", or a value's path
    const char *value; // in decimal
    size_t index;
    bool is_variadic, is_in_union;
    int depth;
} Scope;

typedef struct {
    Scope *items;
    size_t count;
} Scopes;

static const char *look_up(const void *context, const char *name);

static const char *fill(const Scope *scope, const char *template)
{
    Scope inner = *scope;
    if (++inner.depth > DEPTH_LIMIT)
        return "${a template that uses itself}";
    return template_fill(scope->program->arena, template, look_up, &inner);
}

static bool is_array(const char *type)
{
    return type && isdigit((unsigned char)*type);
}

// The endings that a key may have here, the most particular first.
static Strings endings(const Scope *scope)
{
    Arena *arena = scope->program->arena;
    Strings all = {.arena = arena};
    if (is_array(scope->type))
        strings_add_all(&all,
                        WORDS(format(arena, "array.%s", abi_type_name(scope->type)), "array"));
    if (scope->is_variadic)
        strings_add_all(
            &all, WORDS(format(arena, "variadic.%s", abi_type_name(scope->type)), "variadic"));
    if (scope->type)
        strings_add_all(&all, WORDS(abi_type_name(scope->type)));
    if (scope->type && type_is_aggregate(scope->type))
        strings_add(&all, "aggregate");
    if (scope->is_in_union)
        strings_add(&all, "overlaid");
    if (scope->item && !scope->name) {
        if (scope->item->signature.variadic)
            strings_add(&all, "variadic");
        if (scope->item->is_direct)
            strings_add(&all, "direct");
        strings_add(&all, direction_name(scope->item->direction));
        if (scope->item->direction > RUNTIME_INVOKES)
            strings_add(&all, direction_name(C_CALLS_BACK));
    }
    strings_add(&all, scope->program->is_batch ? "batch" : "alone");
    return all;
}

static const char *spell_key(const Scope *scope, const char *key)
{
    const Program *program = scope->program;
    Strings tried = endings(scope);
    for (size_t i = 0; i <= tried.count; i++) {
        const char *whole =
            i < tried.count ? format(program->arena, "%s.%s", key, tried.items[i]) : key;
        const char *template = language_text(program->speaker, "spelling", whole);
        if (template)
            return fill(scope, template);
    }
    return NULL;
}

static void add_scope(Scopes *list, Scope scope, const char *type, const char *name)
{
    scope.type = type;
    scope.name = name;
    scope.index = list->count;
    *APPEND(scope.program->arena, list->items, list->count) = scope;
}

static void list_parameters(const Scope *outer, bool only_fixed, Scopes *list)
{
    const Signature *signature = &outer->item->signature;
    for (size_t i = 0; i < (only_fixed ? signature->fixed : signature->parameters.count); i++) {
        Scope scope = *outer;
        scope.is_variadic = i >= signature->fixed;
        add_scope(list, scope, signature->parameters.items[i],
                  format(outer->program->arena, "a%zu", i));
    }
}

static bool is_part_of(const Leaf *leaf, const char *name)
{
    return starts_with(leaf->path, name) && strchr(".[", leaf->path[strlen(name)]);
}

static void list_values(const Scope *outer, Scopes *list)
{
    const Leaves *leaves = &outer->item->leaves;
    for (EACH(const Leaf, leaf, leaves->items, leaves->count)) {
        Scope scope = *outer;
        scope.value = leaf->value;
        if (is_part_of(leaf, outer->name))
            add_scope(list, scope, copy_bytes(outer->program->arena, &leaf->scalar, 1), leaf->path);
    }
}

static void list_members(const Scope *outer, Scopes *list)
{
    Strings members = type_members(outer->program->arena, outer->type);
    Scope scope = *outer;
    scope.is_in_union = *outer->type == '(';
    for (size_t i = 0; i < members.count; i++)
        add_scope(list, scope, members.items[i], format(outer->program->arena, "m%zu", i));
}

// A JIT compiles only such calls inline, and more text for each check would slow a sweep.
static bool keeps_values_live(const Item *item)
{
    const Strings *parameters = &item->signature.parameters;
    for (size_t i = 0; i < parameters->count; i++)
        if (type_is_aggregate(parameters->items[i]))
            return false;
    return item->direction == RUNTIME_CALLS_C && !type_is_aggregate(item->signature.result) &&
           parameters->count <= MOST_PARAMETERS_WITH_LIVE_VALUES;
}

static bool list_of_item(const Scope *outer, const char *name, Scopes *list)
{
    const Item *item = outer->item;
    if (equal(name, "parameters") || equal(name, "fixed")) {
        list_parameters(outer, equal(name, "fixed"), list);
    } else if (equal(name, "result") || equal(name, "returned")) {
        if (equal(name, "result") || *item->signature.result != 'v')
            add_scope(list, *outer, item->signature.result, "result");
    } else if (equal(name, "live")) {
        if (keeps_values_live(item))
            add_scope(list, *outer, NULL, NULL);
    } else if (equal(name, "values") && outer->name) {
        list_values(outer, list);
    } else {
        return false;
    }
    return true;
}

// False if there is no such list here.
static bool make_list(const Scope *outer, const char *name, Scopes *list)
{
    const Program *program = outer->program;
    if (equal(name, "checks")) {
        for (size_t i = 0; i < program->count; i++)
            add_scope(list, (Scope){program, &program->items[i], .depth = outer->depth}, NULL,
                      NULL);
    } else if (equal(name, "aggregates")) {
        for (size_t i = 0; i < program->aggregates.count; i++)
            add_scope(list, *outer, program->aggregates.items[i], NULL);
    } else if (equal(name, "members") && outer->type) {
        list_members(outer, list);
    } else if (equal(name, "elements") && is_array(outer->type)) {
        for (int i = 0; i < *outer->type - '0'; i++)
            add_scope(list, *outer, outer->type + 1, outer->name);
    } else {
        return outer->item && list_of_item(outer, name, list);
    }
    return true;
}

// LIST:KEY has a line for each element, LIST,KEY commas between them, and LIST+KEY nothing.
static const char *spell_list(const Scope *scope, const char *reference, const char *mark)
{
    Arena *arena = scope->program->arena;
    Scopes list = {0};
    Strings pieces = {.arena = arena};
    if (!make_list(scope, copy_bytes(arena, reference, (size_t)(mark - reference)), &list))
        return NULL;
    for (EACH(const Scope, element, list.items, list.count)) {
        const char *piece = look_up(element, mark + 1);
        if (piece && *piece)
            strings_add(&pieces, piece);
    }
    if (*mark == ',')
        return strings_join(arena, &pieces, text_or(spell_key(scope, "separator"), ", "));
    return strings_join(arena, &pieces, *mark == ':' ? "\n" : "");
}

// For <bringup/shim.h>. A hidden pointer or parameter would shift the arguments.
static const char *shape_of(const Program *program, const Item *item)
{
    Text shape = {.arena = program->arena};
    const Signature *signature = &item->signature;
    if (type_is_aggregate(signature->result) || strchr(WIDE_SCALARS, *signature->result))
        return "{";
    text_add(&shape,
             signature->variadic && strchr("fd", *signature->result) ? "." : signature->result);
    for (const char *at = language_setting(program->language, "hidden-parameters");
         item->direction == RUNTIME_CALLS_C && (at = strchr(at, ',')); at++)
        text_add_char(&shape, 'p');
    for (size_t i = 0; i < signature->fixed && strchr("bBhHiIp", *signature->parameters.items[i]);
         i++)
        text_add(&shape, signature->parameters.items[i]);
    return shape.bytes;
}

static const char *fact_of_item(const Scope *scope, const char *name)
{
    Arena *arena = scope->program->arena;
    const Signature *signature = &scope->item->signature;
    if (equal(name, "number"))
        return format(arena, "%zu", scope->item->number);
    if (equal(name, "parameter-count"))
        return format(arena, "%zu", signature->parameters.count);
    if (equal(name, "fixed-count"))
        return format(arena, "%zu", signature->fixed);
    if (equal(name, "last-fixed"))
        return format(arena, "a%zu", signature->fixed - 1);
    return equal(name, "shape") ? shape_of(scope->program, scope->item) : NULL;
}

static const char *fact_of_type(const Scope *scope, const char *name)
{
    const Program *program = scope->program;
    if (starts_with(name, "type.")) {
        const char *template =
            language_text(program->speaker, abi_type_name(scope->type), name + strlen("type."));
        return template ? fill(scope, template) : "";
    }
    for (size_t i = 0; equal(name, "aggregate") && i < program->aggregates.count; i++)
        if (equal(program->aggregates.items[i], scope->type))
            return format(program->arena, "%zu", i);
    if (equal(name, "length") && is_array(scope->type))
        return copy_bytes(program->arena, scope->type, 1);
    if (equal(name, "index"))
        return format(program->arena, "%zu", scope->index);
    if (equal(name, "name"))
        return scope->name;
    return equal(name, "decimal") ? scope->value : NULL;
}

static const char *look_up(const void *context, const char *name)
{
    const Scope *scope = context;
    const Program *program = scope->program;
    const char *mark = strpbrk(name, ":,+"), *found = NULL;
    if (mark)
        return spell_list(scope, name, mark);
    if (equal(name, "count"))
        return format(program->arena, "%zu", program->count);
    if (equal(name, "rounds"))
        return *language_setting(program->language, name)
                   ? language_setting(program->language, name)
                   : "1";
    if (equal(name, "keeps-handlers"))
        return language_flag(program->language, "language", name) ? "1" : "0";
    if (equal(name, "symbol-prefix"))
        return language_setting(program->language, name);
    if (equal(name, "hidden-parameters") && scope->item) {
        // Each ends with a comma, which the last parameter must not.
        const char *hidden = language_setting(program->language, name);
        bool ends_list = *hidden && !scope->item->signature.parameters.count;
        return copy_bytes(program->arena, hidden, strlen(hidden) - ends_list);
    }
    if (scope->type)
        found = fact_of_type(scope, name);
    if (!found && scope->item)
        found = fact_of_item(scope, name);
    return found ? found : spell_key(scope, name);
}

bool abi_check_name(Arena *arena, NameUse use, Error *error)
{
    Strings lists = split_words(arena, "checks aggregates parameters fixed result returned members "
                                       "elements values live");
    Strings known = split_words(arena, "count number rounds parameter-count fixed-count last-fixed "
                                       "name index decimal aggregate length shape keeps-handlers "
                                       "symbol-prefix hidden-parameters");
    const char *name = use.name;
    if (*name == '$')
        return true;
    for (const char *mark; (mark = strpbrk(name, ":,+")); name = mark + 1)
        if (!check_choice(arena, "list", copy_bytes(arena, name, (size_t)(mark - name)), lists,
                          error))
            return false;
    for (EACH(const char *, key, use.spelling_keys->items, use.spelling_keys->count)) {
        strings_add_once(&known, copy_bytes(arena, *key, strcspn(*key, ".")));
        if (equal(*key, name))
            return true;
    }
    for (EACH(const char *, key, use.type_keys->items, use.type_keys->count))
        strings_add(&known, format(arena, "type.%s", *key));
    return language_check_name(arena, name, &known, error);
}

static void note_aggregates(Program *program, const char *type)
{
    Strings members = type_members(program->arena, type);
    for (size_t i = 0; i < members.count; i++)
        note_aggregates(program, members.items[i]);
    if (members.count)
        strings_add_once(&program->aggregates, type);
}

const char *abi_spell(Arena *arena, const LanguageFolder *language, const LanguageFolder *speaker,
                      const char *frame, Checks checks, bool is_batch)
{
    Arena scratch = {0};
    Program program = {&scratch,     language,
                       speaker,      arena_alloc(&scratch, checks.count * sizeof(Item)),
                       checks.count, {.arena = &scratch},
                       is_batch};
    for (size_t i = 0; i < checks.count; i++) {
        Item *item = &program.items[i];
        *item = (Item){i, (Direction)checks.items[i].kind,
                       .signature = signature_parse(&scratch, checks.items[i].text)};
        item->is_direct = item->direction == CALLBACKS_NEST || strchr(checks.items[i].text, 'D');
        item->leaves = signature_leaves(&scratch, &item->signature, checks.items[i].salt);
        note_aggregates(&program, item->signature.result);
        for (size_t j = 0; j < item->signature.parameters.count; j++)
            note_aggregates(&program, item->signature.parameters.items[j]);
    }
    const char *text = copy(arena, fill(&(Scope){.program = &program}, frame));
    arena_free(&scratch);
    return text;
}
