#include "export/export.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/signals.h"
#include "diagnose/diagnose.h"
#include "export/commands.h"
#include "run/inputs.h"
#include "suite/hooks.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { KEPT_OUTPUT = 64 << 10, SHELL_SIGNAL = 128, LAST_SIGNAL = 64 };

typedef struct {
    Arena *arena;
    const ExportRequest *request;
    const Generator *generator; // NULL once the label is found not to be true of the case
    Answer answer;              // of the case's check, as the case printed it
    Export *export;
    Error *error;
} Exporter;

// The case is wanted for its failure, whether or not that is expected.
static Case without_excuses(Arena *arena, const Case *subject)
{
    Case bare = *subject;
    bare.directives = NULL;
    bare.directive_count = 0;
    bare.retries = 0;
    for (EACH(const Directive, line, subject->directives, subject->directive_count))
        if (line->kind != DIRECTIVE_XFAIL && line->kind != DIRECTIVE_TRAIT)
            *APPEND(arena, bare.directives, bare.directive_count) = *line;
    return bare;
}

static bool has_own_origins(const ExportRequest *request)
{
    const Label *label = &request->label;
    return label->origin_count && equal(label->target, request->lane->target->name) &&
           equal(label->runtime, request->lane->label);
}

static bool run_original(Exporter *exporter)
{
    Arena *arena = exporter->arena;
    const ExportRequest *request = exporter->request;
    Case subject = without_excuses(arena, request->subject);
    CellOptions options = {request->scratch, DEFAULT_TIMEOUT, .keep = true,
                           .diagnose = has_own_origins(request) ? NULL : diagnose};
    Result *result = &exporter->export->original;
    *result = cell_run_isolated(arena, &(Cell){&subject, .lane = request->lane}, &options);
    const Verdict *verdict = &result->verdict;
    const char *shown = path_shown(arena, subject.path), *target = request->lane->target->name;
    if (verdict->status == STATUS_PASS || verdict->status == STATUS_XPASS)
        return fail(exporter->error,
                    "%s passes on %s under %s, so there is nothing to export; give the flags of "
                    "the run in which it failed",
                    shown, target, request->lane->label);
    if (verdict->failure.manner == MANNER_NONE)
        return fail(exporter->error, "%s did not run to a failure on %s: %s", shown, target,
                    text_or(verdict->reason, "it was stopped"));
    return true;
}

static Bundle empty_bundle(Arena *arena, const Lane *lane, bool with_shim)
{
    Strings none = {.arena = arena}, hooks = hooks_compiler_flags(arena, &lane->settings);
    Bundle bundle = {arena, .search = none, .macros = none, .flags = none};
    for (size_t i = 0; i < hooks.count; i++) {
        if (starts_with(hooks.items[i], "-I"))
            strings_add(&bundle.search, hooks.items[i] + strlen("-I"));
        else if (with_shim || !starts_with(hooks.items[i], "-DBRINGUP_SHIM_FILE="))
            strings_add(&bundle.macros, hooks.items[i]);
    }
    return bundle;
}

static const char *trial_folder(const Exporter *exporter)
{
    return path_join(exporter->arena, exporter->request->scratch, "trial");
}

// Writes the files afresh, with the first `count` steps as run.sh, and runs that.
static bool try_steps(Exporter *exporter, Bundle bundle, const Commands *commands, size_t count,
                      Outcome *outcome)
{
    Arena *arena = exporter->arena;
    const ExportRequest *request = exporter->request;
    Export *export = exporter->export;
    const char *folder = trial_folder(exporter);
    export->script = commands_script(arena, commands, count);
    export->bundle = (Bundle){.arena = arena};
    for (EACH(const BundledFile, file, bundle.files, bundle.count)) {
        if (equal(file->name, "run.sh") || equal(file->name, "README.md"))
            return fail(exporter->error,
                        "the case uses a file %s, and the export has one of its own; rename it",
                        file->name);
        *APPEND(arena, export->bundle.files, export->bundle.count) = *file;
    }
    const char *script =
        format(arena, "#!/usr/bin/env bash\ncd \"$(dirname \"$0\")\" || exit\n%s", export->script);
    *APPEND(arena, export->bundle.files, export->bundle.count) =
        (BundledFile){"run.sh", script, strlen(script), .is_executable = true, .is_support = true};
    remove_tree(folder);
    if (!bundle_write(&export->bundle, folder, exporter->error))
        return false;
    double timeout = request->subject->timeout ? request->subject->timeout : DEFAULT_TIMEOUT;
    Workspace workspace = workspace_make(arena, request->lane, folder, "");
    Command command = {WORDS("bash", "run.sh"),
                       .environment = WORDS(format(arena, "PATH=%s", request->search),
                                            format(arena, "HOME=%s", folder), "LANG=C"),
                       .folder = folder,
                       .limits = workspace_limits(&workspace),
                       .seconds = timeout * request->lane->timeout_scale,
                       .keep_limit = KEPT_OUTPUT};
    if (!process_run(arena, &command, outcome, exporter->error))
        return false;
    if (outcome->ending == EXITED && outcome->code > SHELL_SIGNAL &&
        outcome->code <= SHELL_SIGNAL + LAST_SIGNAL)
        *outcome = (Outcome){SIGNALLED, outcome->code - SHELL_SIGNAL, .output = outcome->output,
                             .output_size = outcome->output_size};
    export->output = printable(arena, outcome->output, outcome->output_size);
    export->ending = outcome_describe(arena, outcome);
    return !signals_interrupted() || fail(exporter->error, "interrupted");
}

static bool ends_alike(const Exporter *exporter, const Outcome *outcome)
{
    const Failure *failure = &exporter->export->original.verdict.failure;
    const char *ending = exporter->export->ending;
    if (failure->manner == MANNER_HANG)
        return outcome->ending == TIMED_OUT;
    if (outcome->ending == SIGNALLED && equal(ending, failure->signal))
        return true;
    if (outcome->ending == SIGNALLED)
        return equal(failure->ending, ending) ||
               equal(failure->ending,
                     format(exporter->arena, "exit status %d", SHELL_SIGNAL + outcome->code));
    return !outcome_succeeded(outcome) && equal(ending, failure->ending);
}

static bool try_standalone(Exporter *exporter, const Standalone *form)
{
    Arena *arena = exporter->arena;
    const ExportRequest *request = exporter->request;
    const Generator *generator = exporter->generator;
    Export *export = exporter->export;
    const char *name = format(arena, "repro%s", generator->language->extension);
    Bundle bundle = empty_bundle(arena, request->lane, false);
    bundle_add_text(&bundle, name, form->text, NULL);
    if (form->native)
        bundle_add_text(&bundle, "native.c", form->native, NULL);
    Case subject = {.path = path_join(arena, request->scratch, name),
                    .name = name,
                    .regime = request->subject->regime};
    case_parse(arena, &subject, copy(arena, form->script));
    Original original = {request->lane, &subject, name, "repro", request->scratch};
    Commands commands;
    Outcome outcome;
    if (!commands_make(&bundle, &original, &commands, exporter->error))
        return false;
    if (!try_steps(exporter, bundle, &commands, SIZE_MAX, &outcome))
        return false;
    if (exporter->answer.kind != CHECK_WRONG)
        return outcome.ending == SIGNALLED && ends_alike(exporter, &outcome);
    return !outcome_succeeded(&outcome) &&
           generator->find_mismatch(generator, arena, request->label.check, &exporter->answer,
                                    export->output, &export->mismatch);
}

static Answer judge_output(const Exporter *exporter, const char *folder, const char *output)
{
    Arena *arena = exporter->arena;
    const char *seen = result_file(arena, &(Result){.work = folder}, "seen");
    Strings lines = split(arena, text_or(seen, output), "\r\n");
    return exporter->generator->judge(exporter->generator, arena, exporter->request->label.check,
                                      &lines, 0);
}

static bool try_standalones(Exporter *exporter)
{
    const Generator *generator = exporter->generator;
    const Result *original = &exporter->export->original;
    exporter->answer = judge_output(exporter, original->work, original->verdict.output);
    if (exporter->answer.kind != CHECK_WRONG && original->verdict.failure.manner != MANNER_CRASH)
        return false;
    Standalones forms = generator->write_standalones(
        generator, exporter->arena, exporter->request->label.check, &exporter->answer);
    for (EACH(const Standalone, form, forms.items, forms.count))
        if (try_standalone(exporter, form))
            return true;
    if (forms.count)
        exporter->request->announce(
            "no standalone form fails in the same way, so the case is exported as it stands");
    return false;
}

// Addresses, times and left-over values differ from run to run.
static const char *without_figures(Arena *arena, const char *text)
{
    Text words = {.arena = arena};
    for (const char *at = text; *at;) {
        size_t length = isdigit((unsigned char)*at) ? strspn(at, "0123456789abcdefx.") : 0;
        text_add_bytes(&words, length ? "0" : at, 1);
        at += length ? length : 1;
    }
    return text_string(&words);
}

// Of each path, only its last name is kept.
static const char *without_folders(Arena *arena, const char *text)
{
    Text kept = {.arena = arena};
    size_t word_start = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '/' && kept.bytes)
            kept.bytes[kept.size = word_start] = '\0';
        else if (*at != '/')
            text_add_char(&kept, *at);
        if (isspace((unsigned char)*at))
            word_start = kept.size;
    }
    return text_string(&kept);
}

// An exit status of 1 could be anything. The first line, which most often says what is wrong, counts most.
static bool prints_alike(const Exporter *exporter)
{
    Arena *arena = exporter->arena;
    const Export *export = exporter->export;
    const char *now = without_figures(arena, without_folders(arena, export->output));
    const char *was = without_folders(arena, text_or(export->original.verdict.output, ""));
    Strings before = split(arena, without_figures(arena, was), "\n");
    size_t found = 0;
    for (size_t i = 0; i < before.count; i++)
        found += strstr(now, skip_space(before.items[i])) ? 1 + (i ? 0 : before.count / 2) : 0;
    return 3 * found >= 2 * (before.count + before.count / 2);
}

static bool fails_alike(Exporter *exporter, const Outcome *outcome)
{
    const Generator *generator = exporter->generator;
    Export *export = exporter->export;
    if (!ends_alike(exporter, outcome))
        return false;
    if (!generator || exporter->answer.kind != CHECK_WRONG)
        return outcome->ending != EXITED || prints_alike(exporter);
    Answer now = judge_output(exporter, trial_folder(exporter), export->output);
    if (now.kind != CHECK_WRONG || !equal(now.places, exporter->answer.places))
        return false;
    exporter->answer = now;
    if (!generator->find_mismatch(generator, exporter->arena, exporter->request->label.check, &now,
                                  NULL, &export->mismatch))
        export->mismatch = (Mismatch){0};
    return true;
}

static bool refuse(const Exporter *exporter, const char *what)
{
    const Export *export = exporter->export;
    return fail(exporter->error,
                "without bringup it %s, so nothing was written.\nUnder bringup: %s\nThese commands "
                "ended with %s:\n%s%.600s",
                what, export->original.verdict.reason, export->ending, export->script,
                export->output);
}

// What the case names below its own folder.
static void add_inputs(Bundle *bundle, const char *path)
{
    Arena *arena = bundle->arena;
    const char *folder = path_folder(arena, path);
    Strings inputs = inputs_named_by(arena, path);
    for (EACH(const char *, input, inputs.items, inputs.count)) {
        const char *name = path_below(*input, folder);
        if (name && !strstr(name, ".."))
            bundle_add_path(bundle, name, *input, false);
    }
}

static bool try_as_it_stands(Exporter *exporter, bool with_shim)
{
    Arena *arena = exporter->arena;
    const ExportRequest *request = exporter->request;
    const Result *result = &exporter->export->original;
    const char *name = path_name(request->subject->path);
    Bundle bundle = empty_bundle(arena, request->lane, with_shim);
    const char *text = request->label.sweep ? label_remove(arena, request->text) : request->text;
    bundle_add_text(&bundle, name, text, path_folder(arena, request->subject->path));
    add_inputs(&bundle, request->subject->path);
    Original original = {request->lane, request->subject, name, format(arena, "%s.tmp", name),
                         result->work};
    Commands commands;
    Outcome outcome;
    if (!commands_make(&bundle, &original, &commands, exporter->error))
        return fail_with_prefix(exporter->error, "%s cannot be exported: ", name);
    size_t step = result->verdict.failure.step_number;
    if (step > 1 && !try_steps(exporter, bundle, &commands, step - 1, &outcome))
        return false;
    if (step > 1 && !outcome_succeeded(&outcome))
        return refuse(exporter, "fails at an earlier step");
    // Were the step to pass, a later one might fail in its place.
    if (step && step < commands.steps.count) {
        if (!try_steps(exporter, bundle, &commands, step, &outcome))
            return false;
        if (outcome_succeeded(&outcome))
            return refuse(exporter, "does not fail at that step");
    }
    if (!try_steps(exporter, bundle, &commands, SIZE_MAX, &outcome))
        return false;
    if (outcome_succeeded(&outcome))
        return refuse(exporter, "does not fail");
    return fails_alike(exporter, &outcome) || refuse(exporter, "fails in another way");
}

static bool is_unedited(const Exporter *exporter)
{
    const Generator *generator = exporter->generator;
    const ExportRequest *request = exporter->request;
    Check check = request->label.check;
    check.regime = request->subject->regime;
    return equal(label_remove(exporter->arena, request->text),
                 checks_reproducer(generator, exporter->arena, (Checks){&check, 1}).text);
}

static void describe_check(const Exporter *exporter)
{
    Arena *arena = exporter->arena;
    const ExportRequest *request = exporter->request;
    const Generator *generator = exporter->generator;
    Export *export = exporter->export;
    const Mismatch *mismatch = &export->mismatch;
    const char *detail =
        exporter->answer.kind == CHECK_WRONG ? exporter->answer.detail : export->ending;
    if (mismatch->subject)
        detail = format(arena, "%s is wrong", mismatch->subject);
    export->summary = generator->describe(generator, arena, request->label.check, detail);
    if (has_own_origins(request)) {
        export->original.explanation.origins = request->label.origins;
        export->original.explanation.origin_count = request->label.origin_count;
    }
    Bench bench = {request->lane, path_join(arena, request->scratch, "places"),
                   request->subject->regime};
    if (generator->locate && mismatch->subject)
        export->places = generator->locate(generator, arena, request->label.check, &bench);
}

bool export_make(Arena *arena, const ExportRequest *request, Export *export, Error *error)
{
    *export = (Export){0};
    Exporter exporter = {arena, request, request->generator, .export = export, .error = error};
    if (!run_original(&exporter))
        return false;
    export->is_standalone = exporter.generator && try_standalones(&exporter);
    if (!export->is_standalone) {
        export->mismatch = (Mismatch){0};
        if (exporter.generator && !is_unedited(&exporter))
            exporter.generator = NULL;
        bool is_shimless =
            exporter.generator && exporter.generator->locate && try_as_it_stands(&exporter, false);
        if (!is_shimless && !try_as_it_stands(&exporter, true))
            return false;
    }
    export->summary =
        format(arena, "%s: %s", request->subject->name,
               text_or(export->original.explanation.evidence.headline, export->ending));
    if (exporter.generator)
        describe_check(&exporter);
    return true;
}
