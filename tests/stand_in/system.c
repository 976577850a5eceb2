// Constants and structures that differ between AIX and Linux, and calls from libc into the program.
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static sigjmp_buf escape;
static pthread_key_t key;

__attribute__((constructor(200))) static void second(void)
{
    puts("second constructor");
}

__attribute__((constructor(101))) static void first(void)
{
    puts("first constructor");
}

__attribute__((destructor)) static void last(void)
{
    puts("destructor");
}

static void at_exit(void)
{
    puts("exit handler");
}

static void release(void *value)
{
    puts(value);
}

static void *work(void *value)
{
    pthread_setspecific(key, value);
    pthread_exit(value);
}

static void leave(int number)
{
    siglongjmp(escape, number);
}

static void use_files(void)
{
    struct stat status;
    char name[300] = {0};
    int file = open("made", O_CREAT | O_TRUNC | O_WRONLY | O_APPEND, 0600);
    assert(write(file, "abc", 3) == 3 && (fcntl(file, F_GETFL) & O_APPEND));
    assert(stat("made", &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 3);
    assert(labs(time(NULL) - status.st_mtime) < 3600);
    assert(open("made", O_CREAT | O_EXCL, 0600) < 0 && errno == EEXIST);
    memset(name, 'x', sizeof name - 1);
    assert(!fopen(name, "r") && errno == ENAMETOOLONG);
    puts(strerror(errno));
}

static void use_threads(void)
{
    pthread_t thread;
    void *result = NULL;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    struct timespec now;
    pthread_key_create(&key, release);
    assert(pthread_create(&thread, NULL, work, "key destructor") == 0);
    assert(pthread_join(thread, &result) == 0 && result);
    assert(clock_gettime(CLOCK_REALTIME, &now) == 0);
    pthread_mutex_lock(&mutex);
    assert(pthread_cond_timedwait(&condition, &mutex, &now) == ETIMEDOUT);
}

static void use_signals(void)
{
    sigset_t set;
    int number = 0, status = 0;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = leave}, NULL);
    if (sigsetjmp(escape, 1) == 0) {
        raise(SIGUSR1);
        abort();
    }
    sigprocmask(SIG_BLOCK, NULL, &set);
    assert(!sigismember(&set, SIGUSR1));
    sigaddset(&set, SIGVTALRM);
    sigprocmask(SIG_SETMASK, &set, NULL);
    kill(getpid(), SIGVTALRM);
    assert(sigwait(&set, &number) == 0 && number == SIGVTALRM);
    fflush(stdout);
    if (fork() == 0) {
        raise(SIGUSR2);
        _exit(0);
    }
    assert(wait(&status) > 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGUSR2);
}

int main(void)
{
    struct rlimit limit;
    assert(getrlimit(RLIMIT_NOFILE, &limit) == 0 && (long)limit.rlim_cur == sysconf(_SC_OPEN_MAX));
    atexit(at_exit);
    use_files();
    use_threads();
    use_signals();
    return 0;
}
