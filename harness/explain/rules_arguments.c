// A function that is called through another type than its own.
#include "explain/rules.h"

#include "evidence/convention.h"

#include <string.h>

enum { MOST_COMPARISONS = 20000 };

// The types do not say what a caller means by its arguments, so each of these is tried.
typedef enum {
    READING_WORDS,    // they are the bytes of the callee's, one after another
    READING_POSITION, // each is the value of the callee's parameter in that position
    READING_KINDS,    // as words, but the integers and the reals are each a list of their own
    READING_POINTER,  // as words, and one side spells out the pointer to the result
    READING_COUNT
} Reading;

// One call, on one target.
typedef struct {
    Arena *arena;
    const Cpu *cpu;
    Layout caller, callee;
    // Where they disagree, once a comparison has failed.
    size_t parameter;
    Spots given, taken;
} Passing;

typedef enum { FIT_NOWHERE, FIT_EVERYWHERE, FIT_PERHAPS_NOT_HERE, FIT_NOT_HERE } Fit;

typedef struct {
    Fit fit;
    const Signature *function, *type;
    const char *peer;
    Passing call;
    const char *settle; // NULL if nothing is in doubt
} Misfit;

static Spots slice(Spots spots, size_t start, size_t count)
{
    if (start >= spots.count)
        return (Spots){0};
    return (Spots){spots.items + start, count < spots.count - start ? count : spots.count - start};
}

static Spots spots_of(Spots spots, size_t parameter, size_t *start)
{
    size_t count = 0;
    for (*start = 0; *start < spots.count && spots.items[*start].parameter != parameter;)
        ++*start;
    while (*start + count < spots.count && spots.items[*start + count].parameter == parameter)
        count++;
    return slice(spots, *start, count);
}

static bool disagree(Passing *call, size_t parameter, Spots given, Spots taken)
{
    call->parameter = parameter;
    call->given = given;
    call->taken = taken;
    return false;
}

static bool is_same_place(const Spot *a, const Spot *b)
{
    if (a->is_pointer != b->is_pointer)
        return false;
    return a->float_place ? a->float_place == b->float_place : equal(a->name, b->name);
}

static bool values_agree(const Passing *call, Spots given, Spots taken)
{
    bool is_widened = convention_has(call->arena, call->cpu, HABIT_FLOATS_WIDENED);
    for (size_t i = 0; i < given.count && given.count == taken.count; i++) {
        const Spot *a = &given.items[i], *b = &taken.items[i];
        if (!is_same_place(a, b) ||
            (a->is_real && b->is_real && a->size != b->size && !(is_widened && a->float_place)))
            return false;
    }
    return given.count == taken.count;
}

// Whether the narrower of the two is simply the first bytes of the wider.
static bool bytes_agree(const Passing *call, const Spot *a, const Spot *b)
{
    if (!is_same_place(a, b))
        return false;
    if (a->size == b->size)
        return true;
    if (a->float_place)
        return !convention_has(call->arena, call->cpu, HABIT_FLOATS_WIDENED) &&
               !convention_has(call->arena, call->cpu, HABIT_FLOATS_BOXED);
    return !call->cpu->big_endian && !*cpu_get(call->cpu, CPU_CALLER_WIDENS);
}

static bool streams_agree(Passing *call, Spots given, Spots taken)
{
    for (size_t i = 0, start; i < taken.count; i++) {
        if (i < given.count && bytes_agree(call, &given.items[i], &taken.items[i]))
            continue;
        Spots whole = spots_of(taken, taken.items[i].parameter, &start);
        return disagree(call, taken.items[i].parameter, slice(given, start, whole.count), whole);
    }
    return true;
}

static Spots of_kind(Arena *arena, Spots spots, bool is_real)
{
    Spots kept = {0};
    for (EACH(const Spot, spot, spots.items, spots.count))
        if (spot->is_real == is_real)
            *APPEND(arena, kept.items, kept.count) = *spot;
    return kept;
}

static bool positions_agree(Passing *call)
{
    Spots all = call->callee.arguments;
    for (EACH(const Spot, spot, all.items, all.count)) {
        Spots given = spots_of(call->caller.arguments, spot->parameter, &(size_t){0});
        Spots taken = spots_of(all, spot->parameter, &(size_t){0});
        if (!values_agree(call, given, taken))
            return disagree(call, spot->parameter, given, taken);
    }
    return true;
}

static bool results_agree(Passing *call, Reading reading)
{
    Spots given = call->caller.result, taken = call->callee.result;
    bool agree = call->caller.has_result_pointer == call->callee.has_result_pointer;
    if (reading == READING_POINTER)
        return !agree || disagree(call, 0, given, taken);
    if (!agree || !given.count || !taken.count || values_agree(call, given, taken))
        return agree || disagree(call, 0, given, taken);
    agree = reading != READING_POSITION && (given.count == taken.count || !call->cpu->big_endian);
    for (size_t i = 0; i < given.count && i < taken.count && agree; i++)
        agree = bytes_agree(call, &given.items[i], &taken.items[i]);
    return agree || disagree(call, 0, given, taken);
}

static bool agrees(Passing *call, Reading reading)
{
    Arena *arena = call->arena;
    Spots given = call->caller.arguments, taken = call->callee.arguments;
    if (!results_agree(call, reading))
        return false;
    if (reading == READING_POSITION)
        return positions_agree(call);
    if (reading != READING_KINDS)
        return streams_agree(call, given, taken);
    return streams_agree(call, of_kind(arena, given, false), of_kind(arena, taken, false)) &&
           streams_agree(call, of_kind(arena, given, true), of_kind(arena, taken, true));
}

static Passing call_on(Arena *arena, const Cpu *cpu, const Signature *type,
                       const Signature *function)
{
    return (Passing){arena, cpu, convention_lay_out(arena, cpu, type),
                     .callee = convention_lay_out(arena, cpu, function)};
}

// A reading can be the program's only if it works wherever the case passes.
static Misfit compare(Scene *scene, const Signature *type, const Signature *function)
{
    const Evidence *evidence = scene->evidence;
    Misfit misfit = {FIT_NOWHERE, function, .type = type};
    Passing here = call_on(scene->arena, scene->cpu, type, function);
    bool works_here = false, fails_here = false;
    for (Reading reading = 0; reading < READING_COUNT; reading++) {
        const char *witness = NULL;
        bool is_refuted = false;
        for (EACH(const Peer, peer, evidence->peers, evidence->peer_count)) {
            if (!peer->passed || !convention_is_known(&peer->traits.cpu))
                continue;
            Passing there = call_on(scene->arena, &peer->traits.cpu, type, function);
            if (!agrees(&there, reading))
                is_refuted = true;
            else if (!witness)
                witness = peer->target;
        }
        if (!witness || is_refuted)
            continue;
        if (agrees(&here, reading)) {
            works_here = true;
        } else if (!fails_here) {
            fails_here = true;
            misfit.call = here;
            misfit.peer = witness;
        }
    }
    if (fails_here)
        misfit.fit = works_here ? FIT_PERHAPS_NOT_HERE : FIT_NOT_HERE;
    else if (works_here)
        misfit.fit = FIT_EVERYWHERE;
    if (misfit.fit == FIT_PERHAPS_NOT_HERE)
        misfit.settle = "print that value on both sides of the call";
    return misfit;
}

static bool is_plain(const Signature *signature)
{
    return signature->is_prototyped && !signature->is_variadic && !signature->is_odd;
}

static void keep_worse(Misfit *worst, Misfit misfit)
{
    if (misfit.fit < FIT_PERHAPS_NOT_HERE)
        return;
    if (misfit.fit > worst->fit || (worst->settle && !misfit.settle))
        *worst = misfit;
}

static Misfit through_pointers(Scene *scene, const CallTypes *types, const Signature *function)
{
    Misfit worst = {0};
    bool has_other_way = false;
    for (EACH(const Signature, type, types->pointers.items, types->pointers.count)) {
        if (!is_plain(type)) {
            has_other_way = has_other_way || !type->is_odd;
            continue;
        }
        Misfit misfit = compare(scene, type, function);
        if (misfit.fit == FIT_EVERYWHERE || misfit.fit == FIT_PERHAPS_NOT_HERE)
            has_other_way = true;
        keep_worse(&worst, misfit);
    }
    // Nothing shows that a function which is called by its name is reached in any other way.
    if (function->is_called && (has_other_way || worst.fit != FIT_NOT_HERE))
        return (Misfit){0};
    bool is_open = has_other_way || function->is_called || !types->has_casts ||
                   scene->evidence->generates_code;
    if (is_open && !worst.settle)
        worst.settle =
            format(scene->arena, "check whether %s is called through that type", function->name);
    return worst;
}

static Misfit worst_misfit(Scene *scene, const CallTypes *types)
{
    Misfit worst = {0};
    size_t compared = 0;
    for (EACH(const Signature, function, types->defined.items, types->defined.count)) {
        if (!is_plain(function) || equal(function->name, "main"))
            continue;
        for (EACH(const Signature, each, types->declared.items, types->declared.count))
            if (function->is_external && is_plain(each) && equal(each->name, function->name))
                keep_worse(&worst, compare(scene, each, function));
        compared += types->pointers.count;
        if (types->may_call_pointers && compared < MOST_COMPARISONS)
            keep_worse(&worst, through_pointers(scene, types, function));
    }
    return worst;
}

static const char *whereabouts(Arena *arena, Spots spots)
{
    Strings names = {.arena = arena};
    for (EACH(const Spot, spot, spots.items, spots.count))
        strings_add(&names, spot->name);
    if (!spots.count)
        return "no place at all";
    if (spots.items->is_pointer)
        return format(arena, "memory, with a pointer in %s", spots.items->name);
    if (spots.count == 1)
        return format(arena, "%s, as %zu bytes", spots.items->name, spots.items->size);
    return strings_join(arena, &names, " and ");
}

static const char *result_place(Arena *arena, const Layout *layout)
{
    if (layout->has_result_pointer)
        return format(arena, "memory, with a pointer in %s", layout->arguments.items->name);
    return whereabouts(arena, layout->result);
}

bool argument_misplaced(Scene *scene)
{
    Arena *arena = scene->arena;
    if (!scene->evidence->call_types || !convention_is_known(scene->cpu))
        return false;
    Misfit misfit = worst_misfit(scene, scene->evidence->call_types);
    const Passing *call = &misfit.call;
    const Signature *function = misfit.function;
    if (misfit.fit == FIT_NOWHERE)
        return false;
    observe(scene, "the program defines `%s`, and %s `%s`", signature_text(arena, function),
            misfit.type->name ? "declares it elsewhere as" : "calls through the type",
            signature_text(arena, misfit.type));
    if (call->parameter)
        observe(scene, "here the caller puts argument %zu (%s) in %s, and %s takes it from %s",
                call->parameter, function->parameters[call->parameter - 1].name,
                whereabouts(arena, call->given), function->name, whereabouts(arena, call->taken));
    else
        observe(scene, "here %s puts its result in %s, and the caller looks for it in %s",
                function->name, result_place(arena, &call->callee),
                result_place(arena, &call->caller));
    observe(scene, "on %s, where the case passes, the two types agree", misfit.peer);
    doubt(scene, misfit.settle);
    return blame(scene, CAUSE_ARGUMENT_MISPLACED,
                 call->parameter ? "a caller and its callee have an argument in different places"
                                 : "a caller and its callee have the result in different places",
                 "call the function through its true type, or place each value as this target's "
                 "ABI does; libffi does that, and `bringup abi` checks it");
}

static bool is_variadic_in_libc(const char *name)
{
    return (ends_with(name, "printf") || ends_with(name, "scanf")) && *name != 'v' &&
           !strstr(name, "_v");
}

static void add_variadic_in_libc(Strings *to, const Strings *names)
{
    for (EACH(const char *, name, names->items, names->count))
        if (is_variadic_in_libc(*name))
            strings_add_once(to, *name);
}

bool variadic_called_as_fixed(Scene *scene)
{
    const CallTypes *types = scene->evidence->call_types;
    Strings names = {.arena = scene->arena};
    bool has_variadic_type = false;
    if (!types || !*cpu_get(scene->cpu, CPU_VARIADIC_DIFFERS) ||
        !evidence_passes_elsewhere(scene->evidence))
        return false;
    add_variadic_in_libc(&names, &types->imported_pointers);
    add_variadic_in_libc(&names, &scene->evidence->symbols_found);
    for (EACH(const Signature, each, types->defined.items, types->defined.count))
        if (each->is_variadic && !each->is_called)
            strings_add_once(&names, each->name);
    for (EACH(const Signature, each, types->pointers.items, types->pointers.count))
        has_variadic_type = has_variadic_type || each->is_variadic;
    if (!names.count)
        return false;
    observe(scene, "the program takes the address of %s, which is variadic",
            strings_join(scene->arena, &names, " and "));
    observe(scene, "on this CPU %s", cpu_get(scene->cpu, CPU_VARIADIC_DIFFERS));
    if (has_variadic_type || !types->has_casts)
        doubt(scene, "check the type of each pointer through which it is called");
    else
        observe(scene, "the program has no type of pointer to a variadic function");
    return blame(
        scene, CAUSE_VARIADIC_CALLED_AS_FIXED,
        "a variadic function was called as if its parameters were fixed",
        "call it through a type that ends in `...`; in an FFI, say where the fixed arguments end");
}
