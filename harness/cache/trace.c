#define _GNU_SOURCE
#include "cache/trace.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__)

#include "base/descriptor.h"
#include "base/linux_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <spawn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#ifdef __x86_64__
enum { OWN_ARCHITECTURE = AUDIT_ARCH_X86_64 };
#else
enum { OWN_ARCHITECTURE = AUDIT_ARCH_AARCH64 };
#endif

// Linux 6.6 and later then switch straight between the two processes.
#define SET_NOTIFY_FLAGS _IOW('!', 4, uint64_t)
enum { WAKE_UP_AT_ONCE = 1 };

// From Linux 5.19 on, no signal interrupts a call that has been received.
enum { WAIT_KILLABLY = 1 << 5 };

enum { NONE = -1, PIECE = 512, MOST_INTERPRETERS = 4 };

// One path of a call. The numbers are those of its arguments.
typedef struct {
    int call;
    Touch touch;
    int folder;     // a descriptor that the path is relative to; or NONE
    int path;       // or NONE, if it is the descriptor's own
    int open_flags; // which then decide the touch; or 0
} PathArgument;

static const PathArgument path_arguments[] = {
    {SYS_openat, TOUCH_READ, 0, 1, 2},        {SYS_newfstatat, TOUCH_LOOK, 0, 1, 0},
    {SYS_statx, TOUCH_LOOK, 0, 1, 0},         {SYS_faccessat, TOUCH_LOOK, 0, 1, 0},
    {CALL_FACCESSAT2, TOUCH_LOOK, 0, 1, 0},   {SYS_readlinkat, TOUCH_LOOK, 0, 1, 0},
    {SYS_chdir, TOUCH_LOOK, NONE, 0, 0},      {SYS_statfs, TOUCH_LOOK, NONE, 0, 0},
    {SYS_getxattr, TOUCH_LOOK, NONE, 0, 0},   {SYS_lgetxattr, TOUCH_LOOK, NONE, 0, 0},
    {SYS_execve, TOUCH_RUN, NONE, 0, 0},      {SYS_execveat, TOUCH_RUN, 0, 1, 0},
    {SYS_getdents64, TOUCH_LIST, 0, NONE, 0}, {SYS_mkdirat, TOUCH_CREATE, 0, 1, 0},
    {SYS_mknodat, TOUCH_CREATE, 0, 1, 0},     {SYS_unlinkat, TOUCH_CREATE, 0, 1, 0},
    {SYS_symlinkat, TOUCH_CREATE, 1, 2, 0},   {SYS_linkat, TOUCH_READ, 0, 1, 0},
    {SYS_linkat, TOUCH_CREATE, 2, 3, 0},      {SYS_renameat, TOUCH_UPDATE, 0, 1, 0},
    {SYS_renameat, TOUCH_CREATE, 2, 3, 0},    {SYS_renameat2, TOUCH_UPDATE, 0, 1, 0},
    {SYS_renameat2, TOUCH_UPDATE, 2, 3, 0},   {SYS_truncate, TOUCH_UPDATE, NONE, 0, 0},
    {SYS_fchmodat, TOUCH_UPDATE, 0, 1, 0},    {CALL_FCHMODAT2, TOUCH_UPDATE, 0, 1, 0},
    {SYS_fchmod, TOUCH_UPDATE, 0, NONE, 0},
#ifdef __x86_64__
    {SYS_open, TOUCH_READ, NONE, 0, 1},       {SYS_creat, TOUCH_CREATE, NONE, 0, 0},
    {SYS_stat, TOUCH_LOOK, NONE, 0, 0},       {SYS_lstat, TOUCH_LOOK, NONE, 0, 0},
    {SYS_access, TOUCH_LOOK, NONE, 0, 0},     {SYS_readlink, TOUCH_LOOK, NONE, 0, 0},
    {SYS_getdents, TOUCH_LIST, 0, NONE, 0},   {SYS_mkdir, TOUCH_CREATE, NONE, 0, 0},
    {SYS_mknod, TOUCH_CREATE, NONE, 0, 0},    {SYS_rmdir, TOUCH_CREATE, NONE, 0, 0},
    {SYS_unlink, TOUCH_CREATE, NONE, 0, 0},   {SYS_symlink, TOUCH_CREATE, NONE, 1, 0},
    {SYS_link, TOUCH_READ, NONE, 0, 0},       {SYS_link, TOUCH_CREATE, NONE, 1, 0},
    {SYS_rename, TOUCH_UPDATE, NONE, 0, 0},   {SYS_rename, TOUCH_CREATE, NONE, 1, 0},
    {SYS_chmod, TOUCH_UPDATE, NONE, 0, 0},
#endif
};

// With each of these a program can reach what no path names, change what a path means, or do what
// the cache does not repeat.
static const int unseen_calls[] = {
    SYS_connect,   SYS_sendmmsg, SYS_io_uring_setup, CALL_OPENAT2, SYS_open_by_handle_at,
    SYS_chroot,    SYS_mount,    SYS_pivot_root,     SYS_unshare,  SYS_setns,
    SYS_utimensat, SYS_ptrace,   SYS_seccomp};

typedef struct {
    struct sock_filter code[2 * (COUNT(path_arguments) + COUNT(unseen_calls)) + 16];
    unsigned short count;
} Filter;

static void add(Filter *filter, unsigned short code, unsigned operand, unsigned char if_so,
                unsigned char if_not)
{
    filter->code[filter->count++] = (struct sock_filter){code, if_so, if_not, operand};
}

static void add_report_if(Filter *filter, unsigned short test, unsigned operand, bool holds)
{
    add(filter, BPF_JMP | test | BPF_K, operand, !holds, holds);
    add(filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF, 0, 0);
}

static void make_filter(Filter *filter)
{
    add(filter, BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch), 0, 0);
    add_report_if(filter, BPF_JEQ, OWN_ARCHITECTURE, false);
    add(filter, BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr), 0, 0);
    add_report_if(filter, BPF_JGT, LAST_KNOWN_CALL, true);
    // glibc's fstat() is this call with no path, on a file whose opening has been seen.
    add(filter, BPF_JMP | BPF_JEQ | BPF_K, SYS_newfstatat, 0, 4);
    add(filter, BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3]), 0, 0);
    add_report_if(filter, BPF_JEQ, AT_EMPTY_PATH, false);
    add(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
    for (size_t i = 0; i < COUNT(path_arguments); i++)
        add_report_if(filter, BPF_JEQ, (unsigned)path_arguments[i].call, true);
    for (size_t i = 0; i < COUNT(unseen_calls); i++)
        add_report_if(filter, BPF_JEQ, (unsigned)unseen_calls[i], true);
    add(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
}

// In the child, which sends the parent the listener, and at the end the command's status.
static void run_traced(const char *const *argv, int output, int errors, int parent)
{
    Filter filter = {0};
    make_filter(&filter);
    struct sock_fprog program = {filter.count, filter.code};
    if (dup2(output, STDOUT_FILENO) < 0 || dup2(errors, STDERR_FILENO) < 0 ||
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return;
    unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    int listener =
        (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAIT_KILLABLY, &program);
    if (listener < 0)
        listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    if (listener < 0 || !descriptor_send(parent, listener))
        return;
    close(listener);
    pid_t child;
    int status;
    if (posix_spawnp(&child, argv[0], NULL, NULL, (char *const *)argv, environ) != 0 ||
        waitpid(child, &status, 0) < 0)
        return;
    // The number of this call shows whether the command's last one was interrupted.
    if (access("/proc/self", F_OK) == 0)
        (void)!write(parent, &status, sizeof status);
}

// A little at a time, since most paths are short and the next page may not be mapped.
static bool read_text(pid_t process, uint64_t address, char text[PATH_MAX])
{
    for (size_t size = 0; size < PATH_MAX;) {
        size_t piece = PIECE - (address + size) % PIECE;
        piece = piece < PATH_MAX - size ? piece : PATH_MAX - size;
        struct iovec here = {text + size, piece},
                     there = {(void *)(uintptr_t)(address + size), piece};
        if (process_vm_readv(process, &here, 1, &there, 1, 0) != (ssize_t)piece)
            return false;
        if (memchr(text + size, '\0', piece))
            return true;
        size += piece;
    }
    return false;
}

static bool read_folder(pid_t process, int descriptor, char folder[PATH_MAX])
{
    char link[64];
    if (descriptor == AT_FDCWD)
        snprintf(link, sizeof link, "/proc/%d/cwd", process);
    else
        snprintf(link, sizeof link, "/proc/%d/fd/%d", process, descriptor);
    ssize_t size = readlink(link, folder, PATH_MAX - 1);
    folder[size > 0 ? size : 0] = '\0';
    return size > 0;
}

static Touch touch_of_open(uint64_t flags)
{
    // A file with no name gets one only through linkat().
    if ((flags & O_TMPFILE) == O_TMPFILE || flags & O_PATH)
        return TOUCH_LOOK;
    if (flags & O_TRUNC || (flags & O_CREAT && flags & O_EXCL))
        return TOUCH_CREATE;
    if ((flags & O_ACCMODE) == O_WRONLY && flags & O_APPEND)
        return TOUCH_APPEND;
    return (flags & O_ACCMODE) != O_RDONLY || flags & O_CREAT ? TOUCH_UPDATE : TOUCH_READ;
}

typedef struct {
    TraceObserver *observe;
    void *context;
    uint64_t next_call; // the kernel numbers the calls in turn
    bool has_begun;
    bool has_hindered; // the command has not run as it would have unwatched
    bool refuses;      // the current call would not work as it should
} Listener;

// These name a descriptor or a process, and not a file, so what is opened there cannot be known.
static bool is_a_stream(const char *path)
{
    return starts_with_any(path, WORDS("/dev/fd/", "/dev/std", "/dev/tty", "/proc/self/fd/",
                                       "/proc/self/cwd", "/proc/self/root"));
}

// Under a filter, no program gains privileges. The kernel opens a script's interpreter itself.
static void report_program(Listener *listener, const char *path, int depth)
{
    struct stat status;
    char line[256], interpreter[sizeof line];
    listener->observe(listener->context, TOUCH_RUN, path);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    if (status.st_mode & (S_ISUID | S_ISGID) || getxattr(path, "security.capability", NULL, 0) > 0)
        listener->refuses = true;
    FILE *file = fopen(path, "re");
    bool is_script =
        file && fgets(line, sizeof line, file) && sscanf(line, "#! %255s", interpreter) == 1;
    if (file)
        fclose(file);
    if (is_script && *interpreter == '/' && depth < MOST_INTERPRETERS)
        report_program(listener, interpreter, depth + 1);
    else if (is_script)
        listener->observe(listener->context, TOUCH_UNSEEN, NULL);
}

static void report(Listener *listener, Touch touch, const char *path)
{
    // The command's output is held in a file, which this would cut short.
    if (touch == TOUCH_CREATE && is_a_stream(path))
        listener->refuses = true;
    else if (touch != TOUCH_LOOK && touch != TOUCH_LIST && is_a_stream(path))
        listener->observe(listener->context, TOUCH_UNSEEN, NULL);
    else if (starts_with_any(path, WORDS("/proc/", "/sys/")))
        return;
    else if (touch == TOUCH_RUN)
        report_program(listener, path, 0);
    else
        listener->observe(listener->context, touch, path);
}

static bool report_path(Listener *listener, const struct seccomp_notif *call,
                        const PathArgument *argument)
{
    const __u64 *values = call->data.args;
    char name[PATH_MAX], path[2 * PATH_MAX];
    *name = '\0';
    if (argument->path != NONE && !values[argument->path])
        return true;
    if (argument->path != NONE && !read_text((pid_t)call->pid, values[argument->path], name))
        return false;
    Touch touch =
        argument->open_flags ? touch_of_open(values[argument->open_flags]) : argument->touch;
    if (*name == '/') {
        report(listener, touch, name);
        return true;
    }
    int folder = argument->folder == NONE ? AT_FDCWD : (int)values[argument->folder];
    if (!read_folder((pid_t)call->pid, folder, path))
        return false;
    if (*name)
        sprintf(path + strlen(path), "/%s", name);
    // What else a descriptor can be, such as a pipe, has no path.
    if (*path == '/')
        report(listener, touch, path);
    return true;
}

// libc asks for a name service's socket, which mostly is not there.
static bool report_absent_socket(Listener *listener, const struct seccomp_notif *call)
{
    char path[PATH_MAX];
    sa_family_t family = 0;
    struct iovec here = {&family, sizeof family},
                 there = {(void *)(uintptr_t)call->data.args[1], sizeof family};
    if (process_vm_readv((pid_t)call->pid, &here, 1, &there, 1, 0) < 0 || family != AF_UNIX)
        return false;
    if (!read_text((pid_t)call->pid, call->data.args[1] + offsetof(struct sockaddr_un, sun_path),
                   path))
        return false;
    if (*path != '/' || access(path, F_OK) == 0)
        return false;
    report(listener, TOUCH_LOOK, path);
    return true;
}

// False if the call is not understood.
static bool report_call(Listener *listener, const struct seccomp_notif *call)
{
    if (call->data.arch != OWN_ARCHITECTURE)
        return false;
    // A tracer such as proot would not be told of the calls that this filter takes.
    listener->refuses = call->data.nr == SYS_ptrace || call->data.nr == SYS_seccomp;
    if (call->data.nr == SYS_connect)
        return report_absent_socket(listener, call);
    bool understood = false;
    for (size_t i = 0; i < COUNT(path_arguments); i++) {
        if (path_arguments[i].call != call->data.nr)
            continue;
        if (!report_path(listener, call, &path_arguments[i]))
            return false;
        understood = true;
    }
    return understood;
}

// A signal withdraws a call that is waiting for its answer, and the program may then see EINTR.
static void answer_call(int calls, Listener *listener)
{
    struct seccomp_notif call = {0};
    if (ioctl(calls, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
        return;
    if (listener->has_begun && call.id != listener->next_call)
        listener->has_hindered = true;
    listener->has_begun = true;
    listener->next_call = call.id + 1;
    listener->refuses = false;
    if (!report_call(listener, &call))
        listener->observe(listener->context, TOUCH_UNSEEN, NULL);
    struct seccomp_notif_resp answer = {.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (listener->refuses)
        answer = (struct seccomp_notif_resp){.id = call.id, .error = -EPERM};
    if (ioctl(calls, SECCOMP_IOCTL_NOTIF_SEND, &answer) != 0 || listener->refuses)
        listener->has_hindered = true;
}

// Until `ended` is readable, or no process is left to make a call.
static void answer_calls(int calls, int ended, Listener *listener)
{
    for (;;) {
        struct pollfd watched[] = {{calls, POLLIN, 0}, {ended, POLLIN, 0}};
        poll(watched, COUNT(watched), -1);
        if (watched[0].revents & POLLIN)
            answer_call(calls, listener);
        else if (watched[0].revents || watched[1].revents)
            return;
    }
}

// A server that the command left running would find all its calls failing without someone to answer
// them. The one who does is killed with the rest of the cell.
static void attend_to_stragglers(int calls, Listener *listener)
{
    struct pollfd watched = {calls, POLLIN, 0};
    poll(&watched, 1, 0);
    if (watched.revents & POLLHUP)
        return;
    listener->observe(listener->context, TOUCH_UNSEEN, NULL);
    if (fork() != 0)
        return;
    for (int stream = 0; stream < 3; stream++)
        close(stream);
    answer_calls(calls, -1, listener);
    _exit(0);
}

// Linux 5.8 is the first to say when no process is left, and it came with this call.
static bool is_possible(void)
{
    return syscall(CALL_FACCESSAT2, AT_FDCWD, "/proc/self/cwd", F_OK, 0) == 0;
}

bool trace_run(const char *const *argv, int output, int errors, TraceObserver *observe,
               void *context, Outcome *outcome)
{
    Listener listener = {observe, .context = context};
    int ends[2], status = 0;
    if (!is_possible() || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        run_traced(argv, output, errors, ends[1]);
        _exit(0);
    }
    close(ends[1]);
    int calls = descriptor_receive(ends[0]);
    if (calls >= 0) {
        ioctl(calls, SET_NOTIFY_FLAGS, WAKE_UP_AT_ONCE);
        answer_calls(calls, ends[0], &listener);
    }
    bool ran = read(ends[0], &status, sizeof status) == sizeof status;
    if (child > 0)
        waitpid(child, NULL, 0);
    if (ran)
        attend_to_stragglers(calls, &listener);
    close_descriptor(&calls);
    close(ends[0]);
    *outcome = WIFSIGNALED(status) ? (Outcome){SIGNALLED, WTERMSIG(status), .output = ""}
                                   : (Outcome){EXITED, WEXITSTATUS(status), .output = ""};
    return ran && !listener.has_hindered;
}

#else

bool trace_run(const char *const *argv, int output, int errors, TraceObserver *observe,
               void *context, Outcome *outcome)
{
    (void)argv, (void)output, (void)errors, (void)observe, (void)context, (void)outcome;
    return false;
}

#endif
