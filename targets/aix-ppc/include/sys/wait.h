#ifndef _H_SYS_WAIT
#define _H_SYS_WAIT

#include <sys/types.h>

#define WNOHANG 1
#define WUNTRACED 2
#define WIFEXITED(status) (((status)&0xff) == 0)
#define WEXITSTATUS(status) (((status) >> 8) & 0xff)
#define WIFSTOPPED(status) (((status)&0x40) != 0)
#define WSTOPSIG(status) (((status) >> 8) & 0xff)
#define WIFSIGNALED(status) (!WIFEXITED(status) && !WIFSTOPPED(status))
#define WTERMSIG(status) (((status) >> 16) & 0xff)

pid_t wait(int *), waitpid(pid_t, int *, int);

#endif
