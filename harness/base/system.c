#define _GNU_SOURCE
#include "base/system.h"

#include "base/clock.h"
#include "base/file.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *own_path_by_name(Arena *arena, const char *argv0)
{
    const char *found = path_find_program(arena, argv0, NULL);
    return found ? path_real(arena, found) : NULL;
}

#if defined(__linux__) && !defined(BRINGUP_POSIX_ONLY)

#include <sched.h>
#include <sys/prctl.h>

const char *system_own_path(Arena *arena, const char *argv0)
{
    const char *path = path_real(arena, "/proc/self/exe");
    return path ? path : own_path_by_name(arena, argv0);
}

void system_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static void signal_children(void)
{
    Arena scratch = {0};
    Strings processes = folder_list(&scratch, "/proc");
    for (size_t i = 0; i < processes.count; i++) {
        pid_t process = (pid_t)strtol(processes.items[i], NULL, 10);
        const char *path = format(&scratch, "/proc/%ld/stat", (long)process);
        const char *line = process > 0 ? file_read(&scratch, path, 4096, NULL, &(Error){0}) : NULL;
        // The line is "PID (NAME) STATE PARENT ...", and NAME may hold anything.
        const char *name_end = line ? strrchr(line, ')') : NULL;
        if (name_end && strtol(name_end + 3, NULL, 10) == getpid())
            kill(process, SIGKILL);
    }
    arena_free(&scratch);
}

int system_processors(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

#else

const char *system_own_path(Arena *arena, const char *argv0)
{
    return own_path_by_name(arena, argv0);
}

void system_adopt_orphans(void)
{
}

// With no orphans adopted, killing the process group has reached every child already.
static void signal_children(void)
{
}

int system_processors(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

#endif

void system_kill_children(void)
{
    double deadline = clock_now() + 10;
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0 && clock_now() < deadline;)
        if (reaped == 0) {
            signal_children();
            clock_sleep(0.001);
        }
}
