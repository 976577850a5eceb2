#include "route/leaks.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "route/notes.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOG_LIMIT = 64 << 20 };

static bool is_installed_software(const char *path)
{
    static const char *const identity[] = {"/etc/passwd",    "/etc/group",     "/etc/nsswitch.conf",
                                           "/etc/hosts",     "/etc/host.conf", "/etc/resolv.conf",
                                           "/etc/localtime", "/etc/gai.conf",  "/etc/shadow"};
    if (name_index(path, identity, COUNT(identity)) < COUNT(identity))
        return false;
    Owner owner = system_owner(path);
    return (owner == OWNER_SYSTEM || owner == OWNER_ADD_ON) &&
           !path_below(path, "/usr/share/zoneinfo");
}

// A log of system calls adds half to the time of a JIT, so it is made only where it can tell.
bool leaks_are_checked(Arena *arena, const Workspace *workspace)
{
    Strings allowed = settings_words(arena, &workspace->settings, KEY_SYSROOT_ALLOWS);
    return *workspace_get(arena, workspace, KEY_OWN_SYSROOT) && !strings_have(&allowed, "/") &&
           !workspace->state.skips_leak_check;
}

LeakCheck leaks_begin(Arena *arena, const Workspace *workspace)
{
    const char *sysroot = workspace_get(arena, workspace, KEY_OWN_SYSROOT);
    Strings allowed = settings_words(arena, &workspace->settings, KEY_SYSROOT_ALLOWS);
    strings_add_all(&allowed, WORDS(workspace->work, workspace_get(arena, workspace, KEY_CACHE)));
    strings_add(&allowed, *sysroot ? sysroot : workspace_get(arena, workspace, KEY_ROOT));
    if (*workspace->source)
        strings_add(&allowed, path_folder(arena, workspace->source));
    if (workspace->state.suite_copy)
        strings_add(&allowed, path_folder(arena, workspace->state.suite_copy));
    return (LeakCheck){workspace, sysroot, allowed, .lacking.arena = arena};
}

static bool is_this_machines(const LeakCheck *check, const char *path)
{
    for (size_t i = 0; i < check->allowed.count; i++)
        if (path_below(path, check->allowed.items[i]))
            return false;
    return is_installed_software(path) && (check->workspace->route->is_remote || is_file(path));
}

static void check_path(LeakCheck *check, Arena *scratch, const char *path, bool is_executed)
{
    if (check->has_leaked || !is_this_machines(check, path))
        return;
    if (!is_executed && is_file(format(scratch, "%s%s", check->sysroot, path)))
        return;
    const char *remedy =
        "add its package to the runtime's 'sysroot-packages', or its folder to 'sysroot-allows'";
    if (is_executed)
        remedy =
            "of the sysroot's programs, those in /bin and /usr/bin stand in for this machine's, "
            "given proot, which `bringup setup` installs, and a foreign CPU";
    notes_add(check->workspace->notes, "leak",
              format(scratch, "the program %s this machine's %s, not the target's; %s",
                     is_executed ? "started" : "used", path, remedy));
    check->has_leaked = true;
}

// Threads write their calls into each other's lines, so a line may hold several.
static long count_calls(const char *line, const char *call)
{
    long count = 0;
    for (; (line = strstr(line, call)); line++)
        count++;
    return count;
}

static void check_calls(LeakCheck *check, const char *line, const char *call, bool is_executed)
{
    Arena scratch = {0};
    while ((line = strstr(line, call))) {
        line += strlen(call);
        check_path(check, &scratch, copy_bytes(&scratch, line, strcspn(line, "\"")), is_executed);
    }
    arena_free(&scratch);
}

bool leaks_read_qemu(LeakCheck *check, const char *trace, bool has_exited)
{
    FILE *log = fopen(trace, "r");
    char *line = NULL;
    long started = 1, ended = 0, executed = 0;
    for (size_t room = 0; log && getline(&line, &room, log) > 0;) {
        check_calls(check, line, "execve(\"", true);
        check_calls(check, line, "open(\"", false);
        check_calls(check, line, "openat(AT_FDCWD,\"", false);
        executed += count_calls(line, " execve(");
        started += count_calls(line, " clone(") - count_calls(line, "|CLONE_THREAD") +
                   count_calls(line, "fork(");
        ended += count_calls(line, " exit_group(") + count_calls(line, " kill(");
    }
    free(line);
    if (log)
        fclose(log);
    // The log is one of the program's own descriptors, and a daemon outlasts it.
    bool is_whole = log && (!has_exited || ended + executed >= started);
    if (!is_whole)
        notes_add(check->workspace->notes, "unchecked",
                  "it could not be checked for leaks into the sysroot, since qemu's log does not "
                  "follow each of its processes to the end; give the runtime `children = yes`, "
                  "use --route vm, or turn the check off with `sysroot-allows = /`");
    return executed || !is_whole;
}

void leaks_read_proot(LeakCheck *check, const char *line)
{
    const char *call = strstr(line, ": sysenter start: "),
               *path = strstr(line, ": translate(\"/\" + \"");
    if (call) {
        call += strlen(": sysenter start: ");
        check->is_opening = starts_with(call, "open");
        check->is_executing = starts_with(call, "execve");
    }
    if (call || !path)
        return;
    Arena scratch = {0};
    path = strchr(path, '+') + strlen("+ \"");
    path = copy_bytes(&scratch, path, strcspn(path, "\""));
    // qemu opens files of its own too, but seeks only the program's in the sysroot first.
    const char *sought = path_below(path, check->sysroot);
    if (sought && is_this_machines(check, sought - 1) && !strings_have(&check->lacking, sought - 1))
        strings_add(&check->lacking, copy(check->lacking.arena, sought - 1));
    if (check->is_executing || (check->is_opening && strings_have(&check->lacking, path)))
        check_path(check, &scratch, path, check->is_executing);
    arena_free(&scratch);
}

const char *leaks_log_libraries(Arena *arena, const Workspace *workspace, Strings *environment)
{
    if (!strings_have(&workspace->features, "own-build") || workspace->mode.kind != MODE_PLAIN ||
        !strings_have(&workspace->features, "os=linux") ||
        !*workspace_get(arena, workspace, KEY_OWN_LIBRARIES))
        return NULL;
    // A remote host mirrors the work folder alone.
    const char *stem =
        format(arena, "%s/.bringup-libraries-%ld-",
               workspace->route->is_remote ? workspace->work : workspace->folder, (long)getpid());
    strings_add_all(environment,
                    WORDS("LD_DEBUG=files", format(arena, "LD_DEBUG_OUTPUT=%s", stem)));
    return stem;
}

// NULL unless the line tells of a file that was loaded. Mono shows which assemblies it has read by
// looking for the compiled code of each beside it, as NAME.dll.so.
static const char *loaded_file(Arena *arena, const char *line)
{
    const char *started = strstr(line, "\tcalling init: "), *sought = strstr(line, "\tfile=/");
    if (started)
        return strchr(started, ':') + strlen(": ");
    const char *end = sought ? strstr(sought, ".dll.so [") : NULL;
    sought = end ? strchr(sought, '/') : NULL;
    return sought ? format(arena, "%.*s.dll", (int)(end - sought), sought) : NULL;
}

// The first of the system's, in the log of a program that is not the system's itself; or NULL.
static const char *borrowed_library(Arena *arena, const LeakCheck *check, char *log)
{
    Strings patterns = settings_words(arena, &check->workspace->settings, KEY_OWN_LIBRARIES);
    const char *borrowed = NULL;
    bool is_own_program = false;
    for (const char *line; log && (line = next_line(&log));) {
        const char *program = strstr(line, "\ttransferring control: "),
                   *file = loaded_file(arena, line);
        if (program)
            is_own_program = strchr(program, '/') &&
                             !is_this_machines(check, strchr(program, ':') + strlen(": "));
        for (size_t i = 0; file && !borrowed && i < patterns.count; i++)
            if (fnmatch(patterns.items[i], file, 0) == 0 && is_this_machines(check, file))
                borrowed = file;
    }
    return is_own_program ? borrowed : NULL;
}

void leaks_read_libraries(Arena *arena, const Workspace *workspace, const char *stem)
{
    LeakCheck check = leaks_begin(arena, workspace);
    Strings names = folder_list(arena, path_folder(arena, stem));
    for (size_t i = 0; i < names.count; i++) {
        if (!starts_with(names.items[i], path_name(stem)))
            continue;
        const char *path = path_join(arena, path_folder(arena, stem), names.items[i]);
        Error error;
        char *log = file_read(arena, path, LOG_LIMIT, NULL, &error);
        const char *library = borrowed_library(arena, &check, log);
        unlink(path);
        if (!log)
            notes_add(workspace->notes, "unchecked", error.text);
        if (library)
            notes_add(
                workspace->notes, "leak",
                format(arena,
                       "your own build used the system's %s; build or install its own, or add "
                       "that folder to the runtime's 'sysroot-allows'",
                       library));
    }
}
