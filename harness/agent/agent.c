/* The program that runs on a remote target: one file of C89 and POSIX, so that any host builds it.
 *
 * usage: agent FOLDER PATIENCE
 *
 * It speaks frames on its standard input and output; harness/route/frame.h lists them. Each channel
 * gets a process of its own, a session, and this one only passes frames along. When its input ends,
 * or has been silent for PATIENCE seconds, it ends every session and removes FOLDER. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 600
#endif
#ifdef __NetBSD__
#define _NETBSD_SOURCE
#include <sys/param.h>
#include <sys/sysctl.h>
#endif
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { HEADER = 8, PAYLOAD = 32768, WINDOW = 8, MOST_SESSIONS = 1024, PATH_SIZE = 4096 };

extern char **environ;

struct frame {
    int type;
    unsigned channel;
    size_t size;
    char data[PAYLOAD + 1];
};

static volatile sig_atomic_t stopping;
static int wake[2] = {-1, -1};

/* ---- Frames ---- */

static int move_all(int file, char *bytes, size_t size, int writing)
{
    while (size && !stopping) {
        ssize_t moved = writing ? write(file, bytes, size) : read(file, bytes, size);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return 0;
        bytes += moved > 0 ? moved : 0;
        size -= moved > 0 ? (size_t)moved : 0;
    }
    return !size;
}

static int receive(int file, struct frame *frame)
{
    unsigned char head[HEADER];
    if (!move_all(file, (char *)head, HEADER, 0))
        return 0;
    if (head[4] || head[5])
        return 0;
    frame->type = head[0];
    frame->channel = (unsigned)head[2] << 8 | head[3];
    frame->size = (size_t)head[6] << 8 | head[7];
    if (frame->size > PAYLOAD)
        return 0;
    frame->data[frame->size] = '\0';
    return move_all(file, frame->data, frame->size, 0);
}

static int transmit(int file, int type, unsigned channel, const char *data, size_t size)
{
    static unsigned char bytes[HEADER + PAYLOAD];
    bytes[0] = (unsigned char)type;
    bytes[2] = (unsigned char)(channel >> 8);
    bytes[3] = (unsigned char)channel;
    bytes[6] = (unsigned char)(size >> 8);
    bytes[7] = (unsigned char)size;
    memcpy(bytes + HEADER, data, size);
    return move_all(file, (char *)bytes, HEADER + size, 1);
}

/* A session's own input and output are 0 and 1. */
static void reply(int type, const char *text)
{
    transmit(1, type, 0, text, strlen(text));
}

static void give_up(const char *what, const char *path)
{
    static char text[PATH_SIZE];
    sprintf(text, "trouble cannot %s %.3000s: %.200s", what, path, strerror(errno));
    reply('x', text);
    stopping = 1;
}

static char *duplicate(const char *text)
{
    char *twin = malloc(strlen(text) + 1);
    if (!twin)
        _exit(1);
    return memcpy(twin, text, strlen(text) + 1);
}

/* ---- Files ---- */

typedef void visitor(const char *path, const struct stat *status);

static double bytes_of_files;

static void weigh(const char *path, const struct stat *status)
{
    (void)path;
    bytes_of_files += status->st_size > 4096 ? (double)status->st_size : 4096;
}

/* Visits what is below `path`, a folder after its contents. It opens up a closed folder, but not
 * to weigh it, when a program may be running. */
static void walk(const char *path, visitor *visit)
{
    DIR *folder = opendir(path);
    struct dirent *entry;
    struct stat status;
    char child[PATH_SIZE];
    while (folder && (entry = readdir(folder)) != NULL) {
        size_t length = strlen(path), name_size = strlen(entry->d_name) + 1;
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..") ||
            length + 1 + name_size > sizeof child)
            continue;
        memcpy(child, path, length);
        child[length] = '/';
        memcpy(child + length + 1, entry->d_name, name_size);
        if (lstat(child, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && (status.st_mode & 0700) != 0700 && visit != weigh)
            chmod(child, 0700);
        if (S_ISDIR(status.st_mode))
            walk(child, visit);
        visit(child, &status);
    }
    if (folder)
        closedir(folder);
}

static void remove_one(const char *path, const struct stat *status)
{
    (void)(S_ISDIR(status->st_mode) ? rmdir(path) : unlink(path));
}

static void remove_tree(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        walk(path, remove_one);
    remove_one(path, &status);
}

static void make_parents(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return;
    *slash = '\0';
    if (mkdir(path, 0777) != 0 && errno == ENOENT) {
        make_parents(path);
        mkdir(path, 0777);
    }
    *slash = '/';
}

/* "KIND MODE SUM PATH". SUM is FNV-1a, of a file's bytes or of a link's target. */
static const char *describe(const char *path, const struct stat *status)
{
    static char text[PATH_SIZE + 64], chunk[PAYLOAD];
    unsigned long sum = 2166136261UL;
    int file = S_ISREG(status->st_mode) ? open(path, O_RDONLY) : -1;
    char kind = file >= 0 ? 'f' : 'l';
    ssize_t i,
        got = file < 0 ? readlink(path, chunk, sizeof chunk) : read(file, chunk, sizeof chunk);
    for (; got > 0; got = read(file, chunk, sizeof chunk))
        for (i = 0; i < got; i++)
            sum = ((sum ^ (unsigned char)chunk[i]) * 16777619UL) & 0xffffffffUL;
    if (file >= 0)
        close(file);
    if (S_ISDIR(status->st_mode))
        kind = 'd';
    sprintf(text, "%c %03o %08lx %s", kind, (unsigned)status->st_mode & 0777, sum, path);
    return text;
}

enum { PATH_IN_DESCRIPTION = 15 };

static void list_one(const char *path, const struct stat *status)
{
    reply('l', describe(path, status));
}

/* False unless the whole of it came, and was written. */
static int receive_contents(int file, struct frame *frame)
{
    while (receive(0, frame)) {
        if (frame->type != 'D')
            break;
        if (!move_all(file, frame->data, frame->size, 1))
            return 0;
    }
    return frame->type == 'C';
}

static int write_draft(const char *draft, struct frame *frame, mode_t mode,
                       const struct utimbuf *times)
{
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC, 0600), whole;
    if (file < 0)
        return 0;
    whole = receive_contents(file, frame);
    if (close(file) != 0)
        return 0;
    if (!whole)
        return 0;
    if (chmod(draft, mode) != 0)
        return 0;
    return utime(draft, times) == 0;
}

/* A file takes its name only once it is whole, since another session may be running it. */
static void store_file(struct frame *frame)
{
    static char draft[PAYLOAD + 32];
    char *name, *path;
    mode_t mode = (mode_t)strtol(frame->data, &name, 8);
    struct utimbuf times;
    int good;
    times.actime = times.modtime = (time_t)strtol(name, &name, 10);
    path = duplicate(name + 1);
    make_parents(path);
    sprintf(draft, "%.*s/.part%ld", (int)(strrchr(path, '/') - path), path, (long)getpid());
    good = write_draft(draft, frame, mode, &times);
    if (good)
        good = rename(draft, path) == 0;
    if (!good) {
        give_up("write", path);
        unlink(draft);
    }
    free(path);
}

static void store_link(struct frame *frame)
{
    char *path = frame->data + strlen(frame->data) + 1;
    make_parents(path);
    unlink(path);
    if (symlink(frame->data, path) != 0 && errno != EEXIST)
        give_up("make the link", path);
}

/* ---- Kept copies of runtimes ---- */

/* A copy's time of change says when it was last in use. All but the count are in seconds. */
enum { RENEWAL = 30, LEASE = 600, MOST_IDLE_COPIES = 4, LONGEST_IDLE = 30 * 24 * 3600 };

static struct lease {
    struct lease *next;
    char *path;
} * leases;

static void take_lease(const char *path)
{
    struct lease *lease = malloc(sizeof *lease);
    if (!lease)
        _exit(1);
    lease->path = duplicate(path);
    lease->next = leases;
    leases = lease;
    utime(path, NULL);
}

static void renew_leases(void)
{
    static time_t last;
    struct lease *lease;
    if (time(NULL) >= last && time(NULL) - last < RENEWAL)
        return;
    last = time(NULL);
    for (lease = leases; lease; lease = lease->next)
        utime(lease->path, NULL);
}

struct copy {
    char path[PATH_SIZE];
    time_t used;
};

struct survey {
    struct copy newest, oldest;
    int count;
};

/* Of the others beside `path` that share its first `length` bytes, those last used before `limit`;
 * 0 is no limit. */
static const struct survey *survey_copies(const char *path, size_t length, time_t limit)
{
    static struct survey survey;
    static struct copy each;
    const char *slash = strrchr(path, '/');
    struct dirent *entry;
    struct stat status;
    DIR *folder;
    survey.count = 0;
    if (!slash || strlen(path) > PATH_SIZE / 2)
        return &survey;
    sprintf(each.path, "%.*s/", (int)(slash - path), path);
    folder = opendir(each.path);
    while (folder && (entry = readdir(folder)) != NULL) {
        sprintf(each.path + (slash - path), "/%.255s", entry->d_name);
        if (*entry->d_name == '.' || !strcmp(each.path, path) ||
            strncmp(each.path, path, length) != 0)
            continue;
        if (lstat(each.path, &status) != 0 || !S_ISDIR(status.st_mode))
            continue;
        each.used = status.st_mtime;
        if (limit && each.used >= limit)
            continue;
        if (!survey.count || each.used > survey.newest.used)
            survey.newest = each;
        if (!survey.count || each.used < survey.oldest.used)
            survey.oldest = each;
        survey.count++;
    }
    if (folder)
        closedir(folder);
    return &survey;
}

static const char *seed_from, *seed_to;

static void copy_file(const char *from, const char *to, const struct stat *status)
{
    static char chunk[PAYLOAD];
    struct utimbuf times;
    ssize_t got;
    int source = open(from, O_RDONLY), target = open(to, O_WRONLY | O_CREAT | O_EXCL, 0600);
    while ((got = read(source, chunk, sizeof chunk)) > 0)
        if (!move_all(target, chunk, (size_t)got, 1))
            break;
    close(source);
    close(target);
    chmod(to, status->st_mode & 0777);
    times.actime = times.modtime = status->st_mtime;
    utime(to, &times);
}

static void seed_one(const char *path, const struct stat *status)
{
    static char to[2 * PATH_SIZE];
    if (!S_ISREG(status->st_mode))
        return;
    sprintf(to, "%.2048s%.4096s", seed_to, path + strlen(seed_from));
    make_parents(to);
    copy_file(path, to, status);
}

/* This only saves sending: the harness compares the result with what it wants. */
static void seed_copy(char *path)
{
    const char *dash = strrchr(path, '-');
    const struct survey *survey;
    make_parents(path);
    if (mkdir(path, 0777) != 0 || !dash)
        return;
    survey = survey_copies(path, (size_t)(dash - path), 0);
    seed_from = survey->newest.path;
    seed_to = path;
    if (survey->count)
        walk(seed_from, seed_one);
}

static void publish_copy(const char *from)
{
    const char *to = from + strlen(from) + 1;
    if (rename(from, to) == 0)
        return;
    if (errno == EEXIST || errno == ENOTEMPTY)
        remove_tree(from);
    else
        give_up("make", to);
}

/* The time is taken from `path`, just leased, since a file server has a clock of its own. A copy
 * loses its name first, so that no run finds half of it. */
static void prune_copies(const char *path)
{
    static char doomed[PATH_SIZE + 32];
    const struct survey *idle;
    struct stat own;
    int tries;
    if (stat(path, &own) != 0)
        return;
    for (tries = 0; tries < 1000; tries++) {
        idle = survey_copies(path, 0, own.st_mtime - LEASE);
        if (!idle->count)
            return;
        if (idle->count <= MOST_IDLE_COPIES && own.st_mtime - idle->oldest.used < LONGEST_IDLE)
            return;
        sprintf(doomed, "%.*s/old%ld", (int)(strrchr(path, '/') - path), path, (long)getpid());
        if (rename(idle->oldest.path, doomed) != 0)
            return;
        remove_tree(doomed);
    }
}

/* ---- What a program changed ---- */

static struct known {
    struct known *next;
    char *description;
    int still_there;
} * known;

static void remember(const char *path, const struct stat *status)
{
    struct known *entry = calloc(1, sizeof *entry);
    if (!entry)
        _exit(1);
    entry->description = duplicate(describe(path, status));
    entry->next = known;
    known = entry;
}

static void send_link(const char *path)
{
    static char data[PAYLOAD];
    ssize_t got = readlink(path, data, PATH_SIZE);
    if (got <= 0)
        return;
    sprintf(data + got, "%c%s", 0, path);
    transmit(1, 'S', 0, data, (size_t)got + 1 + strlen(path));
}

static void send_file(const char *path, const struct stat *status)
{
    static char data[PAYLOAD];
    ssize_t got;
    int file = open(path, O_RDONLY);
    if (file < 0)
        return;
    sprintf(data, "%o 0 %s", (unsigned)status->st_mode & 0777, path);
    reply('F', data);
    while ((got = read(file, data, sizeof data)) > 0)
        if (!transmit(1, 'D', 0, data, (size_t)got))
            break;
    reply('C', "");
    close(file);
}

static void send_if_changed(const char *path, const struct stat *status)
{
    const char *now = describe(path, status);
    struct known *entry = known;
    while (entry && strcmp(entry->description + PATH_IN_DESCRIPTION, path) != 0)
        entry = entry->next;
    if (entry)
        entry->still_there = 1;
    if (entry && !strcmp(entry->description, now))
        return;
    if (S_ISDIR(status->st_mode))
        reply('M', path);
    else if (S_ISLNK(status->st_mode))
        send_link(path);
    else if (S_ISREG(status->st_mode))
        send_file(path, status);
}

static void send_changes(const char *folder)
{
    struct known *entry;
    walk(folder, send_if_changed);
    for (entry = known; entry; entry = entry->next)
        if (!entry->still_there)
            reply('U', entry->description + PATH_IN_DESCRIPTION);
}

/* ---- Running a program ---- */

struct job {
    char *arguments[4096], *variables[1024];
    size_t argument_count, variable_count;
    char *folder, *watched;
    pid_t child;
    int streams[3];
    int unacknowledged;
    struct frame input;
    size_t input_written;
    double memory_limit, folder_limit; /* in bytes; 0 is none */
    double running, hungry;            /* in seconds, as frame.h describes them */
    double counted, answered;          /* when they were last added to, and reported */
    int asked;
};

static void on_signal(int number)
{
    int saved = errno;
    if (number != SIGCHLD && number != SIGPIPE)
        stopping = 1;
    if (write(wake[1], "", 1) < 0)
        errno = saved;
    errno = saved;
}

static void open_pipe(int ends[2])
{
    if (pipe(ends) != 0)
        _exit(1);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

static void close_stream(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

/* Signals have other numbers on other systems, so they travel by name. */
static void report_ending(int status)
{
    static const struct {
        int number;
        const char *name;
    } signals[] = {
#ifdef SIGEMT
        {SIGEMT, "EMT"},
#endif
#ifdef SIGDANGER
        {SIGDANGER, "DANGER"},
#endif
        {SIGHUP, "HUP"},       {SIGINT, "INT"},   {SIGQUIT, "QUIT"}, {SIGILL, "ILL"},
        {SIGTRAP, "TRAP"},     {SIGABRT, "ABRT"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},
        {SIGKILL, "KILL"},     {SIGUSR1, "USR1"}, {SIGSEGV, "SEGV"}, {SIGUSR2, "USR2"},
        {SIGPIPE, "PIPE"},     {SIGALRM, "ALRM"}, {SIGTERM, "TERM"}, {SIGXCPU, "XCPU"},
        {SIGXFSZ, "XFSZ"},     {SIGPROF, "PROF"}, {SIGSYS, "SYS"},   {SIGVTALRM, "VTALRM"}};
    char text[64];
    size_t i;
    if (WIFSIGNALED(status))
        sprintf(text, "signal signal %d", WTERMSIG(status));
    else
        sprintf(text, "exit %d", WEXITSTATUS(status));
    for (i = 0; WIFSIGNALED(status) && i < sizeof signals / sizeof *signals; i++)
        if (signals[i].number == WTERMSIG(status))
            sprintf(text, "signal SIG%s", signals[i].name);
    reply('x', text);
}

static void become_program(struct job *job, int pipes[3][2])
{
    struct rlimit limit;
    sigset_t none;
    int i;
    setsid();
    for (i = 0; i < 3; i++)
        dup2(pipes[i][i != 0], i);
    for (i = 1; i < 32; i++)
        signal(i, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = 0;
    setrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = limit.rlim_max = job->folder_limit < 2e9 ? (rlim_t)job->folder_limit : 0;
    if (limit.rlim_cur)
        setrlimit(RLIMIT_FSIZE, &limit);
    environ = job->variables;
    if (chdir(job->folder) == 0)
        execvp(job->arguments[0], job->arguments);
    fprintf(stderr, "cannot run %s: %s\n", job->arguments[0], strerror(errno));
    _exit(127);
}

static void start_program(struct job *job)
{
    int pipes[3][2], i;
    for (i = 0; i < 3; i++)
        open_pipe(pipes[i]);
    job->child = fork();
    if (job->child == 0)
        become_program(job, pipes);
    if (job->child < 0)
        give_up("start", job->arguments[0]);
    for (i = 0; i < 3; i++) {
        close(pipes[i][i != 0]);
        job->streams[i] = pipes[i][i == 0];
        fcntl(job->streams[i], F_SETFL, O_NONBLOCK);
    }
}

/* The number in a field of Linux's /proc/PID/stat; `text` starts with the end of the second. */
static long stat_field(const char *text, int field)
{
    for (; text && field > 2; field--)
        text = strchr(text + 1, ' ');
    return text ? strtol(text, NULL, 10) : 0;
}

#ifdef __NetBSD__
/* In its /proc, the size is in another unit than Linux's, or is not kept up at all. */
static double resident_pages(long process)
{
    struct kinfo_proc2 about;
    int name[] = {CTL_KERN, KERN_PROC2, KERN_PROC_PID, 0, sizeof about, 1};
    size_t size = sizeof about;
    name[3] = (int)process;
    if (sysctl(name, sizeof name / sizeof *name, &about, &size, NULL, 0) != 0 || !size)
        return 0;
    return about.p_vm_rssize;
}
#else
static double resident_pages(long process)
{
    char text[128];
    const char *second;
    FILE *file;
    sprintf(text, "/proc/%ld/statm", process);
    file = fopen(text, "r");
    if (!file)
        return 0;
    second = fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
    fclose(file);
    return second ? strtod(second, NULL) : 0;
}
#endif

/* Linux hands a session its orphans, so that even one that called setsid() can be found. Sends
 * them `signal` (0 is none), and returns the memory that they and those in `leader`'s session use. */
static double visit_processes(pid_t leader, int signal)
{
    enum { PARENT = 4, SESSION = 6 };
    DIR *processes = opendir("/proc");
    struct dirent *entry;
    char text[1024], *fields;
    double pages = 0;
    while (processes && (entry = readdir(processes)) != NULL) {
        long process = strtol(entry->d_name, NULL, 10);
        FILE *file;
        sprintf(text, "/proc/%ld/stat", process);
        if (process <= 0)
            continue;
        file = fopen(text, "r");
        if (!file)
            continue;
        fields = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
        if (stat_field(fields, PARENT) == (long)getpid())
            kill((pid_t)process, signal);
        if (stat_field(fields, PARENT) == (long)getpid() ||
            stat_field(fields, SESSION) == (long)leader)
            pages += resident_pages(process);
        fclose(file);
    }
    if (processes)
        closedir(processes);
    return pages * (double)sysconf(_SC_PAGESIZE);
}

/* The ending to report if the program is past a limit; else NULL. */
static const char *find_excess(const struct job *job, int running)
{
    bytes_of_files = 0;
    if (job->watched && job->folder_limit)
        walk(job->watched, weigh);
    if (job->folder_limit && bytes_of_files >= job->folder_limit)
        return "over folder";
    if (running && job->memory_limit && visit_processes(job->child, 0) > job->memory_limit)
        return "over memory";
    return NULL;
}

static void kill_all(pid_t leader, int reaped)
{
    int tries = 0;
    pid_t ended;
    if (!reaped)
        kill(leader, SIGKILL);
    kill(-leader, SIGKILL);
    while ((ended = waitpid(-1, NULL, WNOHANG)) >= 0 && tries < 2000)
        if (!ended) {
            visit_processes(leader, SIGKILL);
            poll(NULL, 0, 2);
            tries++;
        }
}

/* False if there was nothing to pass on. */
static int pass_output(struct job *job, int stream)
{
    static char data[PAYLOAD];
    ssize_t got = job->streams[stream] < 0 ? 0 : read(job->streams[stream], data, sizeof data);
    if (got == 0)
        close_stream(&job->streams[stream]);
    if (got <= 0)
        return 0;
    if (transmit(1, '0' + stream, 0, data, (size_t)got))
        job->unacknowledged++;
    return 1;
}

static void pass_input(struct job *job)
{
    ssize_t wrote = write(job->streams[0], job->input.data + job->input_written,
                          job->input.size - job->input_written);
    if (wrote < 0 && errno == EPIPE)
        close_stream(&job->streams[0]);
    if (wrote <= 0)
        return;
    job->input_written += (size_t)wrote;
    if (job->input_written == job->input.size)
        reply('K', "");
}

static void take_order(struct job *job)
{
    static struct frame frame;
    if (!receive(0, &frame)) {
        stopping = 1;
    } else if (frame.type == 'K') {
        job->unacknowledged--;
    } else if (frame.type == 't') {
        job->asked = 1;
    } else if (frame.type == 'I' && !frame.size) {
        close_stream(&job->streams[0]);
    } else if (frame.type == 'I') {
        job->input = frame;
        job->input_written = 0;
    }
}

/* The slots are the program's three streams, this session's orders, and the pipe for signals. */
static int file_to_watch(const struct job *job, int slot)
{
    if (slot == 0)
        return job->input_written < job->input.size ? job->streams[0] : -1;
    if (slot < 3)
        return job->unacknowledged < WINDOW ? job->streams[slot] : -1;
    return slot == 3 ? 0 : wake[0];
}

static double seconds_now(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec + (double)now.tv_usec / 1e6;
}

/* Call before the job's state changes. While its output is held up, the time is the link's. */
static void count_time(struct job *job)
{
    double now = seconds_now(), spent = now > job->counted ? now - job->counted : 0;
    job->counted = now;
    if (job->unacknowledged >= WINDOW)
        return;
    if (job->streams[0] >= 0 && job->input_written == job->input.size)
        job->hungry += spent;
    else
        job->running += spent;
}

static void report_time(struct job *job)
{
    char text[700];
    sprintf(text, "%.0f %.0f", job->running * 1000, job->hungry * 1000);
    reply('t', text);
    job->asked = 0;
    job->answered = job->counted;
}

/* NULL if the program ended by itself; else the ending to report. */
static const char *attend(struct job *job, long seconds, int *status)
{
    time_t start = time(NULL), last_look = start;
    const char *excess;
    struct pollfd watched[5];
    char drained[64];
    int i;
    job->counted = job->answered = seconds_now();
    while (!stopping && (!seconds || time(NULL) - start <= seconds)) {
        if (waitpid(job->child, status, WNOHANG) == job->child)
            return NULL;
        for (i = 0; i < 5; i++) {
            watched[i].fd = file_to_watch(job, i);
            watched[i].events = i ? POLLIN : POLLOUT;
            watched[i].revents = 0;
        }
        if (poll(watched, 5, 250) == 0 || time(NULL) != last_look) {
            if ((excess = find_excess(job, 1)) != NULL)
                return excess;
            last_look = time(NULL);
        }
        count_time(job);
        if (job->asked && (job->counted - job->answered > 0.2 || job->counted < job->answered))
            report_time(job);
        if (watched[0].revents)
            pass_input(job);
        for (i = 1; i < 3; i++)
            if (watched[i].revents)
                pass_output(job, i);
        if (watched[3].revents)
            take_order(job);
        if (watched[4].revents)
            (void)!read(wake[0], drained, sizeof drained);
    }
    return "timeout";
}

static void run_job(struct job *job, char *limits)
{
    long seconds = strtol(limits, &limits, 10);
    int status = 0, stream, reads;
    const char *ending;
    job->memory_limit = strtod(limits, &limits);
    job->folder_limit = strtod(limits, &limits);
#ifdef PR_SET_CHILD_SUBREAPER
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    if (job->watched)
        walk(job->watched, remember);
    start_program(job);
    if (job->child < 0)
        return;
    ending = attend(job, seconds, &status);
    kill_all(job->child, !ending);
    if (!ending)
        ending = find_excess(job, 0);
    for (stream = 1; stream < 3; stream++)
        for (reads = 0; reads < 64 && pass_output(job, stream); reads++)
            continue;
    report_time(job);
    if (ending)
        reply('x', ending);
    else
        report_ending(status);
    if (job->watched && !stopping && !(ending && strstr(ending, "over ")))
        send_changes(job->watched);
    reply('x', "done");
}

static void obey(struct job *job, struct frame *frame)
{
    if (frame->type == 'F') {
        store_file(frame);
    } else if (frame->type == 'S') {
        store_link(frame);
    } else if (frame->type == 'M') {
        make_parents(frame->data);
        mkdir(frame->data, 0777);
    } else if (frame->type == 'U') {
        remove_tree(frame->data);
    } else if (frame->type == 'Z') {
        seed_copy(frame->data);
    } else if (frame->type == 'N' && strlen(frame->data) < frame->size) {
        publish_copy(frame->data);
    } else if (frame->type == 'J') {
        prune_copies(frame->data);
    } else if (frame->type == 'L') {
        walk(frame->data, list_one);
    } else if (frame->type == 'T' && access(frame->data, F_OK) == 0) {
        reply('l', frame->data);
    } else if (frame->type == 'Y') {
        reply('x', "done");
    } else if (frame->type == 'A' && job->argument_count < 4095) {
        job->arguments[job->argument_count++] = duplicate(frame->data);
    } else if (frame->type == 'V' && job->variable_count < 1023) {
        job->variables[job->variable_count++] = duplicate(frame->data);
    } else if (frame->type == 'A' || frame->type == 'V') {
        errno = E2BIG;
        give_up("pass", frame->data);
    } else if (frame->type == 'P') {
        job->folder = duplicate(frame->data);
    } else if (frame->type == 'W') {
        job->watched = duplicate(frame->data);
    } else if (frame->type == 'R' && job->argument_count && job->folder) {
        run_job(job, frame->data);
    }
}

/* ---- Sessions ---- */

static struct session {
    unsigned channel;
    int orders, replies;
} sessions[MOST_SESSIONS];
static int session_count;

static void serve_session(int orders[2], int replies[2])
{
    static struct job job;
    static struct frame frame;
    int i;
    for (i = 0; i < session_count; i++) {
        close(sessions[i].orders);
        close(sessions[i].replies);
    }
    dup2(orders[0], 0);
    dup2(replies[1], 1);
    for (i = 0; i < 2; i++) {
        close(orders[i]);
        close(replies[i]);
    }
    open_pipe(wake);
    fcntl(wake[1], F_SETFL, O_NONBLOCK);
    while (receive(0, &frame))
        obey(&job, &frame);
    _exit(0);
}

static struct session *find_session(unsigned channel, int create)
{
    int orders[2], replies[2], i;
    for (i = 0; i < session_count; i++)
        if (sessions[i].channel == channel)
            return &sessions[i];
    if (!create || session_count == MOST_SESSIONS)
        return NULL;
    open_pipe(orders);
    open_pipe(replies);
    if (fork() == 0)
        serve_session(orders, replies);
    close(orders[0]);
    close(replies[1]);
    sessions[session_count].channel = channel;
    sessions[session_count].orders = orders[1];
    sessions[session_count].replies = replies[0];
    return &sessions[session_count++];
}

static void end_session(struct session *session)
{
    close(session->orders);
    close(session->replies);
    *session = sessions[--session_count];
}

static void pass_order(struct frame *frame)
{
    struct session *session = find_session(frame->channel, frame->type == 'O');
    if (frame->type == 'B')
        take_lease(frame->data);
    else if (session && frame->type == 'Q')
        end_session(session);
    else if (session)
        transmit(session->orders, frame->type, 0, frame->data, frame->size);
    else if (frame->type == 'O')
        transmit(1, 'Q', frame->channel, "", 0);
}

static int pass_reply(struct session *session, struct frame *frame)
{
    unsigned channel = session->channel;
    if (receive(session->replies, frame))
        return transmit(1, frame->type, channel, frame->data, frame->size);
    end_session(session);
    return transmit(1, 'Q', channel, "", 0);
}

static void relay(unsigned patience)
{
    static struct pollfd watched[MOST_SESSIONS + 1];
    static struct frame frame;
    time_t last_beat = 0;
    int i, linked = 1;
    alarm(patience);
    while (linked && !stopping) {
        int count = session_count;
        for (i = 0; i <= count; i++) {
            watched[i].fd = i < count ? sessions[i].replies : 0;
            watched[i].events = POLLIN;
            watched[i].revents = 0;
        }
        poll(watched, (nfds_t)count + 1, 500);
        for (i = count; i-- && linked;)
            if (watched[i].revents)
                linked = pass_reply(&sessions[i], &frame);
        if (linked && watched[count].revents) {
            if (!receive(0, &frame))
                return;
            alarm(patience);
            pass_order(&frame);
        }
        if (linked && time(NULL) != last_beat)
            linked = transmit(1, 'H', 0, "", 0);
        last_beat = time(NULL);
        renew_leases();
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
    }
}

static void catch_signals(void)
{
    static const int caught[] = {SIGCHLD, SIGPIPE, SIGHUP, SIGINT, SIGTERM, SIGALRM};
    struct sigaction action;
    size_t i;
    memset(&action, 0, sizeof action);
    action.sa_handler = on_signal;
    sigemptyset(&action.sa_mask);
    for (i = 0; i < sizeof caught / sizeof *caught; i++) {
        sigaction(caught[i], &action, NULL);
        sigaddset(&action.sa_mask, caught[i]);
    }
    sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);
}

int main(int argc, char **argv)
{
    struct utsname machine;
    const char *home = getenv("HOME"), *path = getenv("PATH");
    int tries;
    if (argc != 3)
        return 2;
    if (uname(&machine) < 0)
        return 2;
    catch_signals();
    printf("\nbringup-agent\n%s\n%s\n%s %s %s %s %s\n%s\n%s\n%s\nbringup-ready\n", machine.sysname,
           machine.machine, machine.sysname, machine.nodename, machine.release, machine.version,
           machine.machine, argv[1], home && *home ? home : argv[1],
           path && *path ? path : "/bin:/usr/bin");
    fflush(stdout);
    relay((unsigned)strtol(argv[2], NULL, 10));
    while (session_count)
        end_session(sessions);
    for (tries = 0; tries < 2000 && waitpid(-1, NULL, WNOHANG) >= 0; tries++)
        poll(NULL, 0, 5);
    remove_tree(argv[1]);
    return 0;
}
