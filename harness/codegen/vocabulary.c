#include "codegen/vocabulary.h"

#include "base/suggest.h"
#include "codegen/program.h"

#include <string.h>

#define OF_A_FUNCTION "function parameters variables body"
#define OF_A_PARAMETER "variable index column offset"
#define OF_AN_ENTRY                                                                                \
    "number function signature rows long branches shapes exits columns offsets parameters "        \
    "arguments"
#define OF_AN_ACCESS "elements above below"
#define OF_A_QUESTION                                                                              \
    "operands variables columns arguments row rows function expected declarations functions"

// Each has the keys of its type too. An operation that is not here has only those, and its operands.
static const struct {
    const char *keys, *names;
} templates[] = {
    {"function native import", OF_A_FUNCTION},
    {"parameter import-parameter argument", OF_A_PARAMETER},
    {"entry signature", OF_AN_ENTRY},
    {"load store exchange fetch-add compare-exchange", OF_AN_ACCESS},
    {"expect expect-throw expect-no-throw", OF_A_QUESTION},
    {"local", "variable zero"},
    {"variable counter set", "variable"},
    {"column", "column rows values bytes offset"},
    {"byte", "hex decimal"},
    {"native-name", "function"},
    {"operand", "variable value"},
    {"shape", "body function number"},
    {"label", "number"},
    {"call", "function arguments"},
    {"catch", "function arguments label variable"},
    {"switch", "cases default label"},
    {"loop", "label variable"},
    {"break case", "label"},
    {"half lane with-lane", "index"},
    {"shuffle", "lanes"},
    {"last-return prelude separator parameter-separator statement-separator", ""},
};

// OP_COUNT if there is none.
static Op find_op(const char *name)
{
    Op op = 0;
    while (op < OP_COUNT && !equal(op_name(op), name))
        op++;
    return op;
}

static bool check_operation(Arena *arena, const char *name, Error *error)
{
    if (find_op(name) != OP_COUNT)
        return true;
    Strings known = {.arena = arena};
    for (size_t i = 0; i < COUNT(templates); i++)
        strings_add_all(&known, split_words(arena, templates[i].keys).items);
    for (Op op = 0; op < OP_COUNT; op++)
        strings_add_once(&known, op_name(op));
    return check_choice(arena, "operation", name, known, error);
}

bool vocabulary_check_key(Arena *arena, const char *key, Error *error)
{
    Strings pieces = split(arena, key, ".");
    Strings types =
        split_words(arena, TYPE_NAMES " signed unsigned integer real any signed-vector "
                                      "unsigned-vector integer-vector real-vector vector");
    for (size_t i = 1; i < pieces.count; i++)
        if (!check_choice(arena, "type", pieces.items[i], types, error))
            return false;
    return check_operation(arena, pieces.count ? pieces.items[0] : key, error);
}

// A type's keys are filled in with the names of whichever template uses them.
static void add_own_names(NameUse use, const char *key, Strings *known)
{
    const char *names = "";
    if (equal(use.section, "type"))
        names = "decimal literal lanes slots";
    else if (equal(use.section, "place"))
        names = "slots";
    else if (equal(use.key, "program.in"))
        names = "prelude parts declarations columns functions signatures entries count";
    else if (equal(use.section, "file"))
        names = OF_A_QUESTION " expect parts prelude";
    strings_add_all(known, split_words(known->arena, names).items);
    for (size_t i = 0; i < COUNT(templates); i++) {
        Strings keys = split_words(known->arena, templates[i].keys);
        if (equal(use.section, "type") ||
            (equal(use.section, "spelling") && strings_have(&keys, key)))
            strings_add_all(known, split_words(known->arena, templates[i].names).items);
    }
}

const char *vocabulary_needs(const char *key)
{
    static const struct {
        const char *key, *names;
    } statements[] = {{"if", "$1 $2 $3"}, {"unless", "$1 $2"}, {"loop", "$2 $3"},
                      {"case", "$1 $2"},  {"catch", "$3"},     {"switch", "$1 cases default"},
                      {"set", "$2"},      {"return", "$1"},    {"select", "$1 $2 $3"}};
    for (size_t i = 0; i < COUNT(statements); i++)
        if (strcspn(key, ".") == strlen(statements[i].key) && starts_with(key, statements[i].key))
            return statements[i].names;
    return "";
}

static size_t count_operands(const char *key)
{
    Op op = find_op(key);
    return op == OP_COUNT ? equal(key, "last-return") : op_operands(op);
}

bool vocabulary_check_name(Arena *arena, NameUse use, Error *error)
{
    const char *key = copy_bytes(arena, use.key, strcspn(use.key, "."));
    size_t operands = count_operands(key);
    // A part is not filled in, and where there are no operands a $1 is the language's own.
    if (equal(use.section, "part") ||
        (*use.name == '$' && (!operands || equal(use.section, "type"))))
        return true;
    Strings known = {.arena = arena};
    add_own_names(use, key, &known);
    for (size_t i = 1; i <= operands; i++)
        strings_add(&known, format(arena, "%zu", i));
    if (*use.name == '$')
        return strings_have(&known, use.name + 1) ||
               fail(error,
                    "'%s' has no %s, as its operands end at $%zu; write $$ for a dollar sign", key,
                    use.name, operands);
    if (!equal(use.key, "program.in"))
        strings_add_all(&known, WORDS("type", "width"));
    for (size_t i = 0; i < use.type_keys->count && !equal(use.key, "program.in"); i++) {
        strings_add(&known, format(arena, "type.%s", use.type_keys->items[i]));
        if (operands)
            strings_add(&known, format(arena, "from.%s", use.type_keys->items[i]));
    }
    return language_check_name(arena, use.name, &known, error);
}
