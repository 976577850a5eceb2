#include "abi/abi.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "cli/cli.h"
#include "codegen/codegen.h"
#include "run/about.h"
#include "run/cell.h"
#include "setup/ready.h"
#include "suite/hooks.h"
#include "suite/tools.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Invocation *invocation;
    Arena *arena;
    const char *folder;
} Doctor;

// A section of templates/doctor/exams.ini, which explains its keys.
typedef struct {
    const Ini *ini;
    size_t heading;
} Exam;

static const char *exam_value(const Exam *exam, const char *key)
{
    return ini_value_under(exam->ini, exam->heading, key);
}

static bool say(bool good, const char *topic, const char *text)
{
    char label[32];
    snprintf(label, sizeof label, "  %-4s %-12s", good ? "ok" : "FIX", topic);
    Arena scratch = {0};
    char *cursor = copy(&scratch, text);
    for (const char *line; (line = next_line(&cursor)); label[0] = '\0')
        printf("%-19s %s\n", label, line);
    arena_free(&scratch);
    fflush(stdout);
    return good;
}

static void say_versions(const Doctor *doctor, const Lane *lane)
{
    json_t *about = about_lane(lane, path_join(doctor->arena, doctor->folder, "versions")),
           *version;
    const char *tool;
    json_object_foreach(json_object_get(about, "versions"), tool,
                        version) if (equal(lane->label, "c") || equal(tool, "runtime"))
        say(true, equal(tool, "runtime") ? lane->label : tool, json_string_value(version));
    json_decref(about);
}

static const char *target_file(const Doctor *doctor, const Lane *lane)
{
    return path_shown(doctor->arena, lane->target->path);
}

static const char *doctor_file(const Doctor *doctor, const char *name)
{
    return format(doctor->arena, "%s/templates/doctor/%s", doctor->invocation->suite.installed,
                  name);
}

static Verdict try_case(const Doctor *doctor, const Lane *lane, const Case *subject)
{
    Cell cell = {.subject = subject, .lane = lane};
    CellOptions options = {.folder = doctor->folder, .timeout = DEFAULT_TIMEOUT};
    return cell_run_isolated(doctor->arena, &cell, &options).verdict;
}

static bool is_good(const Verdict *verdict)
{
    return verdict->status == STATUS_PASS || verdict->status == STATUS_BUILT;
}

static Verdict try_command(const Doctor *doctor, const Lane *lane, const Exam *exam,
                           const char *command)
{
    double timeout = strtod(text_or(exam_value(exam, "timeout"), "0"), NULL);
    Case subject = case_of_command(doctor->arena, doctor_file(doctor, "probe.c"), command, timeout);
    return try_case(doctor, lane, &subject);
}

static bool take_exam(const Doctor *doctor, const Lane *lane, const Exam *exam)
{
    const char *name = exam->ini->entries[exam->heading].argument,
               *alternative = exam_value(exam, "if");
    Strings routes = split_words(doctor->arena, exam_value(exam, "routes"));
    if (routes.count && !strings_have(&routes, lane->route->name))
        return true;
    Verdict verdict = try_command(doctor, lane, exam, exam_value(exam, "run"));
    if (signals_interrupted())
        return false;
    if (is_good(&verdict))
        return say(true, name, exam_value(exam, "good"));
    // Trouble of the harness's own, such as a lost link, says nothing about the target's keys.
    if (verdict.status == STATUS_UNRESOLVED || verdict.status == STATUS_UNSUPPORTED)
        return say(false, lane->route->is_remote ? "connect" : name, verdict.reason);
    const char *advice = exam_value(exam, "fix");
    if (alternative && try_command(doctor, lane, exam, alternative).status == STATUS_PASS)
        advice = exam_value(exam, "then");
    const char *evidence = verdict.output && *verdict.output ? verdict.output : verdict.reason;
    return say(false, name,
               format(doctor->arena, "%s\nin %s\n%s", advice, target_file(doctor, lane), evidence));
}

static bool take_exams(const Doctor *doctor, const Lane *lane)
{
    Ini ini;
    if (!ini_read(doctor->arena, doctor_file(doctor, "exams.ini"), &ini,
                  &doctor->invocation->error))
        return say(false, "doctor", doctor->invocation->error.text);
    for (size_t i = 0; i < ini.count; i++)
        if (!ini.entries[i].key && !take_exam(doctor, lane, &(Exam){&ini, i}))
            return false;
    return true;
}

static bool plan_cases(const Doctor *doctor, const Lane *lane, Plan *plan)
{
    Selection selection = doctor->invocation->selection;
    selection.paths = (Strings){.arena = doctor->arena};
    selection.targets = split_words(doctor->arena, lane->target->name);
    selection.runtimes = split_words(doctor->arena, lane->label);
    return plan_make(&doctor->invocation->suite, &selection, plan, &doctor->invocation->error);
}

// The first of the runtime's cases whose name starts with `stem`; or NULL.
static const Cell *find_rung(const Lane *lane, const Plan *plan, const char *stem)
{
    for (EACH(const Cell, cell, plan->cells, plan->cell_count))
        if (cell->lane->runtime == lane->runtime && starts_with(cell->subject->name, stem))
            return cell;
    return NULL;
}

// Rungs below hello need too little to show that a runtime works. With no hello it is the bottom
// rung, since a plan has each case after its needs.
static bool try_first_case(const Doctor *doctor, const Lane *lane, const Plan *plan)
{
    const Cell *cell = find_rung(lane, plan, "boot/hello");
    if (!cell)
        cell = find_rung(lane, plan, "boot/");
    if (!cell)
        return true;
    Verdict verdict = try_case(doctor, lane, cell->subject);
    bool good = is_good(&verdict);
    return say(good, lane->label,
               format(doctor->arena, "%s %s%s%s\n%s", cell->subject->name,
                      status_name(verdict.status), verdict.reason ? ": " : "",
                      text_or(verdict.reason, ""), !good && verdict.output ? verdict.output : ""));
}

// Adds the hooks that the case lacks, unless it could not run here even with them.
static void add_missing_hooks(const Lane *lane, const Case *subject, Strings *missing)
{
    Strings features = strings_of(missing->arena, lane->features.items);
    const Directive *unmet;
    while ((unmet = case_condition(subject, DIRECTIVE_REQUIRES, &features))) {
        if (!starts_with(unmet->text, "hook=") || strings_have(&features, unmet->text))
            return;
        strings_add(&features, unmet->text);
    }
    for (size_t i = lane->features.count; i < features.count; i++)
        strings_add_once(missing, features.items[i] + strlen("hook="));
}

static void list_missing_hooks(const Doctor *doctor, const Lane *lane, const Plan *plan)
{
    Strings missing = {.arena = doctor->arena};
    for (size_t i = 0; i < plan->cell_count; i++)
        add_missing_hooks(lane, plan->cells[i].subject, &missing);
    if (!missing.count)
        say(true, "hooks", "none is missing");
    else
        printf("  %-4s %-12s %zu missing; the cases that need them are UNSUPPORTED\n", "-", "hooks",
               missing.count);
    for (size_t i = 0; i < missing.count; i++)
        printf("%-19s %s\n", "",
               hooks_advice(doctor->arena, &lane->settings, lane->target->path, missing.items[i]));
}

static bool has_written_case(const Lane *lane, const Plan *plan, const char *family)
{
    for (EACH(const Cell, cell, plan->cells, plan->cell_count)) {
        const Directive *condition =
            case_condition(cell->subject, DIRECTIVE_UNSUPPORTED, &lane->features);
        bool is_skeleton = condition && equal(condition->text, "true");
        if (cell->lane->runtime == lane->runtime && !is_skeleton &&
            path_below(cell->subject->name, family))
            return true;
    }
    return false;
}

static void list_still_to_write(const Doctor *doctor, const Lane *lane, const Plan *plan)
{
    Arena *arena = doctor->arena;
    const char *label = "to write", *file = path_shown(arena, lane->runtime->path);
    for (const char *const *family = WORDS("boot", "invoke", "gc", "signal", "profiler"); *family;
         family++)
        if (!has_written_case(lane, plan, *family))
            printf("  %-4s %-12s a case for %s in cases/%s/\n", "-", label, lane->runtime->name,
                   *family);
    const Key sweeps[] = {KEY_ABI, KEY_CODEGEN};
    for (size_t i = 0; i < COUNT(sweeps); i++)
        if (!*lane_get(arena, lane, sweeps[i]))
            printf("  %-4s %-12s the language for `bringup %s`; then set '%s' in %s\n", "-", label,
                   key_info(sweeps[i])->name, key_info(sweeps[i])->name, file);
}

// `generator` is released.
static bool list_gaps(const Doctor *doctor, const Generator *generator, bool is_loaded)
{
    Strings gaps = is_loaded ? generator->list_gaps(generator, doctor->arena) : (Strings){0};
    for (size_t i = 0; i < gaps.count; i++)
        printf("  %-4s %-12s %s\n", i ? "" : "-", i ? "" : generator->name, gaps.items[i]);
    generator->release(generator);
    return is_loaded || say(false, generator->name, doctor->invocation->error.text);
}

static bool check_languages(const Doctor *doctor, const Lane *lane)
{
    Arena *arena = doctor->arena;
    Error *error = &doctor->invocation->error;
    Generator generator;
    bool good = true;
    if (*lane_get(arena, lane, KEY_ABI))
        good = list_gaps(doctor, &generator,
                         abi_generator(arena, lane, (AbiRequest){0}, &generator, error));
    if (*lane_get(arena, lane, KEY_CODEGEN))
        good &= list_gaps(doctor, &generator,
                          codegen_generator(arena, lane, &(CodegenRequest){0}, &generator, error));
    return good;
}

static bool check_tool(const Doctor *doctor, const Lane *lane, const char *topic, Key key)
{
    Arena *arena = doctor->arena;
    Strings missing = lane_missing_programs(arena, lane);
    const char *command = lane_get(arena, lane, key);
    const char *program = *command ? shell_argv(arena, command).items[0] : "";
    if (!strings_have(&missing, program))
        return true;
    return say(false, topic,
               format(arena, "%s is not installed: run `bringup setup %s`, or correct `%s`\nin %s",
                      program, lane->target->name, key_info(key)->name, target_file(doctor, lane)));
}

static bool check_sysroot(const Doctor *doctor, const Lane *lane)
{
    const char *sysroot = lane_get(doctor->arena, lane, KEY_SYSROOT);
    if (!lane->route->uses_sysroot || !*sysroot || is_folder(sysroot))
        return true;
    return say(false, "sysroot",
               format(doctor->arena,
                      "there is no %s: run `bringup setup %s`, or correct `sysroot`\nin %s",
                      sysroot, lane->target->name, target_file(doctor, lane)));
}

// True if none of the target's own tools is what keeps the lane from running.
static bool check_tools(const Doctor *doctor, const Lane *lane)
{
    bool has_compiler = check_tool(doctor, lane, "compiler", KEY_CC);
    bool has_emulator = check_tool(doctor, lane, "emulator", KEY_EMULATOR);
    bool has_sysroot = check_sysroot(doctor, lane);
    return has_compiler && has_emulator && has_sysroot;
}

static bool examine(const Doctor *doctor, const Lane *lane)
{
    Error *error = &doctor->invocation->error;
    bool is_c = equal(lane->label, "c");
    if (lane->unavailable && !lane->needs_setup) {
        printf("  %-4s %-12s %s\n", "-", lane->label, lane->unavailable);
        return true;
    }
    if (lane->unavailable) {
        if (is_c && !check_tools(doctor, lane))
            return false;
        return say(false, lane->label, lane->unavailable);
    }
    if (lane->trouble)
        return say(false, lane->route->is_remote ? "connect" : "prepare", lane->trouble);
    if (is_c && lane->host_uname)
        say(true, "connect", lane->host_uname);
    say_versions(doctor, lane);
    if (is_c && !take_exams(doctor, lane))
        return false;
    Plan plan;
    if (!plan_cases(doctor, lane, &plan)) {
        printf("  %-4s %-12s %s\n", "-", lane->label, error->text);
        return true;
    }
    bool good = try_first_case(doctor, lane, &plan);
    if (is_c)
        list_missing_hooks(doctor, lane, &plan);
    if (!path_below(lane->runtime->path, doctor->invocation->suite.installed))
        list_still_to_write(doctor, lane, &plan);
    // It takes seconds, which a look at all the default runtimes should not.
    if (doctor->invocation->selection.runtimes.count && !is_c && !check_languages(doctor, lane))
        good = false;
    return good;
}

// A route's meaning says that something ran, so it is left out where nothing can.
static void print_heading(const Lane *lane)
{
    bool runs =
        !lane->unavailable && !lane->trouble && (!lane->route->is_remote || lane->host_uname);
    printf("%s (%s)%s%s\n", lane->target->name, lane->route->name, runs ? ": " : "",
           runs ? lane->route->meaning : "");
    if (lane->better_route)
        printf("  %-4s %-12s %s\n", "-", "route", lane->better_route);
}

// A lost link or a missing guest keeps all of a target's runtimes from running, and is said once.
static bool repeats_obstacle(const Lane *lane, const Lane *first)
{
    if (lane == first)
        return false;
    if (lane->trouble)
        return equal(lane->trouble, first->trouble);
    if (lane->needs_setup)
        return first->needs_setup && lane->route->boots_guest;
    return lane->unavailable && equal(lane->unavailable, first->unavailable);
}

int command_doctor(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Plan plan;
    cli_add_lane_options(invocation);
    cli_start(invocation, NULL);
    cli_operands_are_targets(invocation);
    if (!plan_lanes(&invocation->suite, selection, &plan, &invocation->error))
        return cli_fail(&invocation->error, EXIT_USAGE);
    Doctor doctor = {invocation, arena, folder_make_temporary(arena, &invocation->error)};
    if (!doctor.folder)
        return cli_fail(&invocation->error, EXIT_TROUBLE);
    signals_catch_interrupts();
    Readiness readiness =
        lanes_ready(&invocation->suite, &selection->lane, &plan, NULL, cli_announce);
    bool good = true;
    const Lane *first = NULL;
    for (size_t i = 0; i < plan.lane_count && !signals_interrupted(); i++) {
        const Lane *lane = plan.lanes[i];
        const char *filecheck =
            path_find_program(arena, "FileCheck", lane_get(arena, lane, KEY_PATH));
        if (!i && !filecheck)
            good = say(false, "FileCheck", "not installed; run `bringup setup`");
        if (!first || lane->target != first->target) {
            print_heading(lane);
            first = lane;
        }
        if (!repeats_obstacle(lane, first) && !examine(&doctor, lane))
            good = false;
    }
    lanes_release(&readiness);
    remove_tree(doctor.folder);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return good ? 0 : EXIT_UNEXPECTED;
}
