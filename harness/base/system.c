#define _GNU_SOURCE
#include "base/system.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/linux_calls.h"
#include "base/path.h"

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

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { PROC_LIMIT = 64 << 20 };

const char *system_own_path(Arena *arena, const char *argv0)
{
    const char *path = path_real(arena, "/proc/self/exe");
    return path ? path : own_path_by_name(arena, argv0);
}

void system_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void system_hide_newer_path_calls(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_statx, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL_OPENAT2, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL_FACCESSAT2, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL_FCHMODAT2, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(code), code});
}

typedef struct {
    pid_t process, parent;
} Kin;

static char *process_file(Arena *arena, pid_t process, const char *name)
{
    const char *path = format(arena, "/proc/%ld/%s", (long)process, name);
    // A process may end at any moment, or be another user's.
    char *text = process > 0 ? file_read(arena, path, PROC_LIMIT, NULL, &(Error){0}) : NULL;
    return text ? text : copy(arena, "");
}

// This process, and then each of its descendants after that one's parent.
static Kin *find_family(Arena *arena, size_t *count)
{
    Strings names = folder_list(arena, "/proc");
    Kin *all = arena_alloc(arena, (names.count + 1) * sizeof *all);
    size_t total = 1;
    all[0].process = getpid();
    bool has_session = getsid(0) != 0;
    for (size_t i = 0; i < names.count; i++) {
        pid_t process = (pid_t)strtol(names.items[i], NULL, 10);
        // Most are the kernel's threads, which have no session. No descendant can give up its own.
        if (has_session && getsid(process) == 0)
            continue;
        // The line is "PID (NAME) STATE PARENT ...", and NAME may hold anything.
        const char *name_end = strrchr(process_file(arena, process, "stat"), ')');
        if (name_end && process != all[0].process)
            all[total++] = (Kin){process, (pid_t)strtol(name_end + 3, NULL, 10)};
    }
    *count = 1;
    for (size_t i = 0; i < *count; i++)
        for (size_t j = *count; j < total; j++)
            if (all[j].parent == all[i].process) {
                Kin child = all[j];
                all[j] = all[*count];
                all[(*count)++] = child;
            }
    return all;
}

// Ends with a zero.
static const pid_t *find_children(Arena *arena)
{
    size_t count;
    const Kin *family = find_family(arena, &count);
    pid_t *children = arena_alloc(arena, count * sizeof *children);
    for (size_t i = 1; i < count && family[i].parent == family[0].process; i++)
        children[i - 1] = family[i].process;
    return children;
}

double system_memory_of_descendants(void)
{
    static const char *const kinds[] = {"\nRssAnon:", "\nRssShmem:", "\nVmSwap:"};
    Arena scratch = {0};
    size_t count;
    double bytes = 0;
    const Kin *family = find_family(&scratch, &count);
    for (size_t i = 1; i < count; i++) {
        const char *status = process_file(&scratch, family[i].process, "status");
        for (size_t j = 0; j < COUNT(kinds); j++) {
            const char *at = strstr(status, kinds[j]);
            if (at)
                bytes += strtod(at + strlen(kinds[j]), NULL) * 1024;
        }
    }
    arena_free(&scratch);
    return bytes;
}

char *system_memory_map(Arena *arena, pid_t process)
{
    return process_file(arena, process, "maps");
}

const char *system_folder_alias(Arena *arena, const char *folder)
{
    int held = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return held < 0 ? NULL : format(arena, "/proc/%ld/fd/%d", (long)getpid(), held);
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

void system_hide_newer_path_calls(void)
{
}

// With no orphans adopted, killing the process group has reached every child already.
static const pid_t *find_children(Arena *arena)
{
    return arena_alloc(arena, sizeof(pid_t));
}

double system_memory_of_descendants(void)
{
    return 0;
}

char *system_memory_map(Arena *arena, pid_t process)
{
    (void)process;
    return copy(arena, "");
}

const char *system_folder_alias(Arena *arena, const char *folder)
{
    (void)arena, (void)folder;
    return NULL;
}

int system_processors(void)
{
#ifdef _SC_NPROCESSORS_ONLN
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
#else
    return 1;
#endif
}

#endif

enum { PATIENCE = 10 };

// Only a child's number is sure to be still its own. Its children are adopted when it dies.
void system_kill_children(void)
{
    double deadline = clock_now() + PATIENCE;
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0 && clock_now() < deadline;)
        if (reaped == 0) {
            Arena scratch = {0};
            for (const pid_t *child = find_children(&scratch); *child; child++)
                kill(*child, SIGKILL);
            arena_free(&scratch);
            clock_sleep(0.001);
        }
}

void system_kill_strays(bool (*is_wanted)(pid_t child, const void *context), const void *context)
{
    double deadline = clock_now() + PATIENCE;
    for (bool found = true; found && clock_now() < deadline; clock_sleep(0.001)) {
        Arena scratch = {0};
        found = false;
        for (const pid_t *child = find_children(&scratch); *child; child++)
            if (getsid(*child) != getsid(0) && !is_wanted(*child, context)) {
                kill(*child, SIGKILL);
                waitpid(*child, NULL, WNOHANG);
                found = true;
            }
        arena_free(&scratch);
    }
}

bool system_names_own_stream(const char *path)
{
    return starts_with_any(path, WORDS("/dev/stdin", "/dev/null", "/dev/fd/", "/proc/self/fd/"));
}

Owner system_owner(const char *path)
{
    static const struct {
        const char *folder;
        Owner owner;
    } folders[] = {{"/usr", OWNER_SYSTEM},     {"/etc", OWNER_SYSTEM},    {"/bin", OWNER_SYSTEM},
                   {"/sbin", OWNER_SYSTEM},    {"/lib", OWNER_SYSTEM},    {"/lib32", OWNER_SYSTEM},
                   {"/lib64", OWNER_SYSTEM},   {"/libx32", OWNER_SYSTEM}, {"/opt", OWNER_ADD_ON},
                   {"/var/lib", OWNER_ADD_ON}, {"/dev", OWNER_KERNEL},    {"/proc", OWNER_KERNEL},
                   {"/sys", OWNER_KERNEL},     {"/run", OWNER_KERNEL}};
    for (size_t i = 0; i < COUNT(folders); i++)
        if (path_below(path, folders[i].folder))
            return folders[i].owner;
    return OWNER_USER;
}

bool system_provides(const char *path)
{
    return system_owner(path) == OWNER_SYSTEM || system_owner(path) == OWNER_KERNEL;
}

bool system_is_c_library(const char *path)
{
    return starts_with_any(path_name(path), WORDS("libc.so", "libc-", "libm.so", "libpthread",
                                                  "libgcc_s", "ld-", "ld.so", "ld64.so"));
}
