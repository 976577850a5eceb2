#include "suite/catalogue.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/suggest.h"
#include "suite/test_suite.h"

#include <stdlib.h>
#include <string.h>

enum { UNVISITED, VISITING, VISITED };
enum { LADDER_LIMIT = 2000 };

typedef struct {
    const Suite *suite;
    Arena *arena, scratch;
    Entry **found;
    size_t count, sorted_count; // the first ones are sorted by name; the rest were pulled in
    Entry *trail[LADDER_LIMIT];
    size_t depth;
    Catalogue *catalogue;
    Error *error;
    bool has_failed; // on a malformed suite
} Finder;

// The path below the nearest cases/ ancestor; or NULL.
static const char *name_below_cases(const char *path)
{
    const char *name = NULL;
    for (const char *at = path; (at = strstr(at, "/cases/")); at++)
        name = at + strlen("/cases/");
    return name;
}

static const char *name_of(const char *path, const char *given)
{
    const char *name = name_below_cases(path);
    if (!name)
        name = path_below(path, given);
    return name ? name : path_name(path);
}

static Entry *add_entry(Finder *finder, const char *path, const char *given, bool selected)
{
    const Definition *runtime = suite_runtime_of(finder->suite, path);
    Entry *entry = arena_alloc(finder->arena, sizeof *entry);
    entry->subject.path = copy(finder->arena, path);
    entry->subject.name = name_of(entry->subject.path, given);
    entry->subject.runtime = runtime ? runtime->name : NULL;
    entry->selected = selected;
    *APPEND(&finder->scratch, finder->found, finder->count) = entry;
    return entry;
}

static bool is_test_file(const char *path)
{
    return equal(path_extension(path), ".test");
}

// Adds the suite's tests that are at or below `place`. A file that is named is one, even if the
// suite leaves it out.
static void add_suite(Finder *finder, const TestSuite *tests, const char *place)
{
    Arena *arena = &finder->scratch;
    const char *runtime = test_suite_get(tests, SUITE_RUNTIME, NULL);
    Strings names = {.arena = arena};
    if (is_file(place))
        strings_add(&names, path_below(place, tests->folder));
    else if (!test_suite_tests(tests, &names, finder->error))
        finder->has_failed = true;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(arena, tests->folder, names.items[i]);
        if (!equal(path, place) && !path_below(path, place))
            continue;
        Entry *entry = add_entry(finder, path, tests->folder, true);
        entry->subject.name = path_below(entry->subject.path, tests->folder);
        entry->subject.tests = tests;
        entry->is_named = true;
        if (*runtime)
            entry->subject.runtime = runtime;
    }
}

// `place` is NULL for all of it.
static void add_suite_file(Finder *finder, const char *path, const char *place)
{
    const TestSuite *tests =
        finder->has_failed ? NULL : test_suite_read(finder->suite, path, finder->error);
    const SuiteSetting *folder = test_suite_find(tests, SUITE_FOLDER, NULL);
    if (tests && !tests->folder)
        error_set_at(finder->error, path_shown(finder->arena, path), folder ? folder->line : 1, 1,
                     folder ? "there is no such folder; correct 'folder'"
                            : "this names no folder; `bringup new suite DIR` writes one that does");
    else if (tests && !*test_suite_get(tests, SUITE_TESTS, NULL))
        error_set_at(finder->error, path_shown(finder->arena, path), 1, 1,
                     "[suite] needs the key 'tests', as in tests = *.t; add it");
    else if (tests) {
        add_suite(finder, tests, place && path_below(place, tests->folder) ? place : tests->folder);
        return;
    }
    finder->has_failed = true;
}

// The suite.ini that describes `place`: in a folder around it, or in suites/. NULL if none does.
static const char *suite_file_for(Finder *finder, const char *place)
{
    Arena *arena = &finder->scratch;
    for (const char *folder = place; !equal(folder, "/"); folder = path_folder(arena, folder))
        if (is_file(path_join(arena, folder, TEST_SUITE_FILE)))
            return path_join(arena, folder, TEST_SUITE_FILE);
    const TestSuite **all = NULL;
    size_t count = 0;
    if (!test_suites_in_reach(finder->suite, &all, &count, finder->error))
        finder->has_failed = true;
    for (size_t i = 0; i < count; i++)
        if (all[i]->folder && (equal(place, all[i]->folder) || path_below(place, all[i]->folder)))
            return all[i]->path;
    return NULL;
}

// `outranking` are the cases/ folders whose files hide those of the same name here.
static void add_folder(Finder *finder, const char *folder, const char *given,
                       const Strings *outranking)
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, folder);
    if (strings_have(&names, TEST_SUITE_FILE)) {
        add_suite_file(finder, path_join(&scratch, folder, TEST_SUITE_FILE), NULL);
        names.count = 0;
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(&scratch, folder, names.items[i]);
        bool hidden = *names.items[i] == '.' || equal(names.items[i], "Inputs") ||
                      equal(names.items[i], "lit.cfg.py");
        for (size_t j = 0; j < outranking->count && !hidden; j++)
            hidden = is_file(path_join(&scratch, outranking->items[j], name_of(path, given)));
        if (hidden)
            continue;
        if (!is_folder(path)) {
            if (is_test_file(path) || suite_runtime_of(finder->suite, path))
                add_entry(finder, path, given, true);
            continue;
        }
        // A link back up would never end, and a run's folder holds copies, not cases.
        const char *real = path_real(&scratch, path), *here = path_real(&scratch, folder);
        if (real && here && !equal(real, here) && !path_below(here, real) &&
            !is_file(path_join(&scratch, path, "journal.jsonl")))
            add_folder(finder, path, given, outranking);
    }
    arena_free(&scratch);
}

static Strings case_folders(Arena *arena, const Suite *suite)
{
    Strings folders = {.arena = arena};
    for (size_t i = 0; i < suite->roots.count; i++)
        strings_add(&folders, path_join(arena, suite->roots.items[i], "cases"));
    return folders;
}

// A file keeps its own name even where it is a link.
static const char *resolve_file(Arena *arena, const char *path)
{
    bool found = is_file(path) || is_special_file(path);
    const char *folder = found ? path_real(arena, path_folder(arena, path)) : NULL;
    return folder ? path_join(arena, folder, path_name(path)) : NULL;
}

// The end of `path` that is a case's name: what follows cases/, or else /./. NULL if it has neither.
static const char *named_part(const char *path)
{
    const char *name = name_below_cases(path), *mark = strstr(path, "/./");
    if (!name && starts_with(path, "cases/"))
        name = path + strlen("cases/");
    return name || !mark ? name : mark + strlen("/./");
}

// Where a file or a folder is, and the `tree` below which its cases are named.
typedef struct {
    const char *path, *tree;
} Place;

// A linked folder within the name is not followed, so that a case has one name however it is reached.
static Place place_of(Arena *arena, const char *path, const char *resolved)
{
    const char *name = named_part(path);
    Place plain = {resolved, is_folder(path) ? resolved : path_folder(arena, resolved)};
    const char *tree =
        name ? path_real(arena, copy_bytes(arena, path, (size_t)(name - path))) : NULL;
    if (!tree)
        return plain;
    Place place = {tree, tree};
    for (size_t size; *name; name += size + (name[size] == '/')) {
        size = strcspn(name, "/");
        const char *part = copy_bytes(arena, name, size);
        if (equal(part, ".."))
            return plain;
        if (size && !equal(part, "."))
            place.path = path_join(arena, place.path, part);
    }
    return place;
}

static bool add_path(Finder *finder, const char *path, const Strings *outranking)
{
    Arena *arena = &finder->scratch;
    const char *real = is_folder(path) ? path_real(arena, path) : resolve_file(arena, path);
    if (!real)
        return false;
    const char *described = suite_file_for(finder, real);
    Place place = place_of(arena, path, real);
    if (described)
        add_suite_file(finder, described, equal(described, real) ? NULL : real);
    else if (is_folder(path))
        add_folder(finder, place.path, place.tree, outranking);
    else
        add_entry(finder, place.path, place.tree, true)->is_named = true;
    return true;
}

static bool add_from_roots(Finder *finder, const char *name)
{
    Strings folders = case_folders(&finder->scratch, finder->suite),
            outranking = {.arena = &finder->scratch};
    bool any = false;
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = path_join(&finder->scratch, folders.items[i], name);
        if (add_path(finder, path, &outranking))
            any = true;
        if (is_file(path))
            break;
        strings_add(&outranking, folders.items[i]);
    }
    return any;
}

const char *catalogue_short_path(Arena *arena, const Suite *suite, const Case *subject)
{
    const char *path = subject->path, *shown = path_shown(arena, path),
               *own = case_file_name(arena, subject),
               *name = path_below(path, path_join(arena, suite->installed, "cases"));
    if (!subject->tests && ends_with(path, own) &&
        !equal(own, name_of(path, path_folder(arena, path)))) {
        const char *tree = copy_bytes(arena, path, strlen(path) - strlen(own));
        const char *near = path_below(tree, path_absolute(arena, ""));
        return format(arena, "%s./%s", !near ? tree : *near ? near : "./", own);
    }
    if (!name || *shown != '/')
        return shown;
    // Another file of that name must not be found first.
    Strings folders = case_folders(arena, suite);
    strings_add(&folders, "cases");
    for (EACH(const char *, folder, folders.items, folders.count)) {
        const char *other = path_join(arena, *folder, name);
        if (path_exists(other) && !equal(path_real(arena, other), path_real(arena, path)))
            return shown;
    }
    return path_join(arena, "cases", name);
}

static const char *suggest_case(Finder *finder, const char *name)
{
    Arena *arena = &finder->scratch;
    Strings folders = case_folders(&finder->scratch, finder->suite), files = {.arena = arena},
            names = {.arena = arena};
    for (size_t i = 0; i < folders.count; i++)
        folder_walk(folders.items[i], &files);
    for (size_t i = 0; i < files.count; i++) {
        strings_add(&names, name_of(files.items[i], "/"));
        strings_add(&names, path_folder(arena, name_of(files.items[i], "/")));
    }
    const char *meant = nearest(name, &names);
    return meant ? format(arena, "did you mean '%s'?", meant) : "`bringup list` shows the cases";
}

// FILE#NAME.
static bool add_one_test(Finder *finder, const char *argument)
{
    size_t before = finder->count;
    for (const char *mark = argument; (mark = strchr(mark, '#')) && mark[1]; mark++) {
        const char *file = copy_bytes(&finder->scratch, argument, (size_t)(mark - argument));
        if (is_folder(file) ||
            (!add_path(finder, file, &(Strings){0}) && !add_from_roots(finder, file)))
            continue;
        for (size_t i = before; i < finder->count; i++) {
            Case *subject = &finder->found[i]->subject;
            subject->only_test = copy(finder->arena, mark + 1);
            subject->name = format(finder->arena, "%s%s", subject->name, mark);
        }
        return true;
    }
    return false;
}

static bool add_argument(Finder *finder, const char *path, Error *error)
{
    const char *name = starts_with(path, "cases/") ? path + strlen("cases/") : path;
    if (add_path(finder, path, &(Strings){0}))
        return true;
    if (*path != '/' && add_from_roots(finder, name))
        return true;
    if (add_one_test(finder, path))
        return true;
    return fail_as(error, ERROR_MISSING_FILE, "%s: no such file, folder or case; %s", path,
                   suggest_case(finder, name));
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(Entry *const *)a)->subject.name, (*(Entry *const *)b)->subject.name);
}

static bool sort_and_merge(Finder *finder, Error *error)
{
    size_t kept = 0;
    if (finder->count)
        qsort(finder->found, finder->count, sizeof(Entry *), compare_entries);
    for (size_t i = 0; i < finder->count; i++) {
        const Case *each = &finder->found[i]->subject;
        const Case *last = kept ? &finder->found[kept - 1]->subject : NULL;
        if (!last || !equal(last->name, each->name))
            finder->found[kept++] = finder->found[i];
        else if (!equal(resolve_file(&finder->scratch, last->path),
                        resolve_file(&finder->scratch, each->path)))
            return fail(error,
                        "%s and %s would both be the case '%s'; give a folder that holds "
                        "both, or run them one at a time",
                        last->path, each->path, each->name);
    }
    finder->count = finder->sorted_count = kept;
    return true;
}

static Entry *find_entry(Finder *finder, const char *name)
{
    Entry wanted = {.subject.name = name}, *key = &wanted;
    Entry **hit =
        bsearch(&key, finder->found, finder->sorted_count, sizeof(Entry *), compare_entries);
    for (size_t i = finder->sorted_count; !hit && i < finder->count; i++)
        if (equal(finder->found[i]->subject.name, name))
            hit = &finder->found[i];
    return hit ? *hit : NULL;
}

// Looks in the case's own tree, then beside it, then in each cases/ folder in reach.
static Entry *find_needed(Finder *finder, const Case *subject, const char *need)
{
    Arena scratch = {0};
    const char *tree = copy_bytes(
        &scratch, subject->path, strlen(subject->path) - strlen(case_file_name(&scratch, subject)));
    Strings places = strings_of(&scratch, WORDS(tree, path_folder(&scratch, subject->path)));
    strings_add_all(&places, case_folders(&scratch, finder->suite).items);
    Entry *entry = find_entry(finder, need);
    for (size_t i = 0; i < places.count && !entry; i++) {
        const char *written = format(&scratch, "%s/./%s", places.items[i], need),
                   *path = resolve_file(&scratch, written);
        if (!path)
            continue;
        path = place_of(&scratch, written, path).path;
        entry = find_entry(finder, name_of(path, tree));
        if (!entry)
            entry = add_entry(finder, path, tree, false);
    }
    arena_free(&scratch);
    return entry;
}

static void set_problem(Finder *finder, Entry *entry, int line, const char *problem)
{
    case_set_problem(finder->arena, &entry->subject, line, 1, problem);
}

static const char *describe_cycle(Finder *finder, const Entry *start)
{
    Text text = {.arena = &finder->scratch};
    for (size_t i = 0; i < finder->depth; i++)
        if (text.size || finder->trail[i] == start)
            text_format(&text, "%s -> ", finder->trail[i]->subject.name);
    return format(&finder->scratch, "NEEDS: makes a cycle: %s%s; remove one of these links",
                  text_string(&text), start->subject.name);
}

static void read_entry(Finder *finder, Entry *entry)
{
    case_read(finder->arena, &entry->subject);
    if (entry->subject.runtime)
        return;
    entry->subject.runtime = "c";
    if (!case_has_script(&entry->subject) &&
        !test_suite_find(entry->subject.tests, SUITE_RUN, NULL))
        set_problem(finder, entry, 1,
                    "this case has no RUN: line, and no runtime claims its extension; add one");
}

static void visit(Finder *finder, Entry *entry);

// The plan keeps for each runtime the one that is its own.
static void need_each_hello(Finder *finder, Entry *entry)
{
    Arena *arena = &finder->scratch;
    Strings folders = case_folders(arena, finder->suite), hellos = {.arena = arena};
    for (EACH(const char *, folder, folders.items, folders.count)) {
        Strings names = folder_list(arena, path_join(arena, *folder, "boot"));
        for (EACH(const char *, name, names.items, names.count))
            if (starts_with(*name, "hello") && suite_runtime_of(finder->suite, *name))
                strings_add_once(&hellos, path_join(arena, "boot", *name));
    }
    for (EACH(const char *, hello, hellos.items, hellos.count)) {
        Entry *needed = find_needed(finder, &entry->subject, *hello);
        if (needed && needed->visit == UNVISITED)
            visit(finder, needed);
        if (needed && needed->visit == VISITED)
            *APPEND(finder->arena, entry->needs, entry->need_count) = needed;
    }
}

static void visit(Finder *finder, Entry *entry)
{
    entry->visit = VISITING;
    finder->trail[finder->depth++] = entry;
    read_entry(finder, entry);
    for (size_t i = 0; i < entry->subject.directive_count && !entry->subject.problem; i++) {
        const Directive *need = &entry->subject.directives[i];
        if (need->kind != DIRECTIVE_NEEDS)
            continue;
        Entry *needed = find_needed(finder, &entry->subject, need->text);
        if (!needed)
            set_problem(finder, entry, need->line,
                        format(&finder->scratch, "NEEDS: there is no case '%s'; %s", need->text,
                               suggest_case(finder, need->text)));
        else if (needed->visit == VISITING)
            set_problem(finder, entry, need->line, describe_cycle(finder, needed));
        else if (finder->depth == LADDER_LIMIT)
            set_problem(finder, entry, need->line, "NEEDS: the ladder is over 2000 rungs high");
        else if (needed->visit == UNVISITED)
            visit(finder, needed);
        *APPEND(finder->arena, entry->needs, entry->need_count) = needed;
    }
    if (entry->subject.each_runtime && finder->depth < LADDER_LIMIT)
        need_each_hello(finder, entry);
    if (entry->subject.problem)
        entry->need_count = 0;
    finder->depth--;
    entry->visit = VISITED;
    entry->index = finder->catalogue->count;
    *APPEND(finder->arena, finder->catalogue->entries, finder->catalogue->count) = entry;
}

const Case *catalogue_one(const Suite *suite, const char *path, Error *error)
{
    Catalogue catalogue = {0};
    Strings paths = {.arena = suite->arena};
    strings_add(&paths, path);
    if (!is_folder(path) && !catalogue_make(suite, &paths, &catalogue, error))
        return NULL;
    // What a case needs comes before it.
    const Entry *last = !catalogue.count ? NULL : catalogue.entries[catalogue.count - 1];
    if (last && (last->subject.only_test || equal(path_name(last->subject.path), path_name(path))))
        return case_check(&last->subject, error) ? &last->subject : NULL;
    error_set(error, "%s is a folder; give one case", path);
    return NULL;
}

bool catalogue_make(const Suite *suite, const Strings *paths, Catalogue *catalogue, Error *error)
{
    *catalogue = (Catalogue){0};
    Finder finder = {.suite = suite, .arena = suite->arena, .catalogue = catalogue, .error = error};
    bool good = true;
    if (!paths->count)
        add_from_roots(&finder, ".");
    for (size_t i = 0; i < paths->count && good; i++)
        good = add_argument(&finder, paths->items[i], error);
    if (finder.has_failed)
        good = false;
    if (good)
        good = sort_and_merge(&finder, error);
    for (size_t i = 0; good && i < finder.sorted_count; i++)
        if (finder.found[i]->visit == UNVISITED)
            visit(&finder, finder.found[i]);
    arena_free(&finder.scratch);
    return good;
}
