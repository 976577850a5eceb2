#ifndef _H_UNISTD
#define _H_UNISTD

#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _POSIX_VERSION 200112L
#define _SC_CLK_TCK 2
#define _SC_OPEN_MAX 4
#define _SC_PAGESIZE 48
#define _SC_PAGE_SIZE 48
#define _SC_NPROCESSORS_CONF 71
#define _SC_NPROCESSORS_ONLN 72

extern char **environ, *optarg;
extern int optind, opterr, optopt;

ssize_t read(int, void *, size_t), write(int, const void *, size_t),
    readlink(const char *, char *, size_t);
ssize_t pread(int, void *, size_t, off_t), pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int), dup(int), dup2(int, int), pipe(int[2]), isatty(int), fsync(int),
    ftruncate(int, off_t);
int access(const char *, int), unlink(const char *), rmdir(const char *), chdir(const char *);
int link(const char *, const char *), symlink(const char *, const char *);
char *getcwd(char *, size_t);
pid_t fork(void), getpid(void), getppid(void);
uid_t getuid(void), geteuid(void);
gid_t getgid(void), getegid(void);
_Noreturn void _exit(int);
unsigned sleep(unsigned), alarm(unsigned);
int usleep(useconds_t), pause(void), getpagesize(void), getopt(int, char *const[], const char *);
long sysconf(int);

#endif
