#ifndef _H_STDLIB
#define _H_STDLIB

#include <sys/wait.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 32767

typedef struct {
    int quot, rem;
} div_t;
typedef struct {
    long quot, rem;
} ldiv_t;

void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *valloc(size_t),
    free(void *);
void *aligned_alloc(size_t, size_t);
int posix_memalign(void **, size_t, size_t);
_Noreturn void exit(int), _Exit(int), abort(void);
int atexit(void (*)(void)), unatexit(void (*)(void));
char *getenv(const char *), *realpath(const char *, char *), *mkdtemp(char *);
int setenv(const char *, const char *, int), unsetenv(const char *), putenv(char *),
    mkstemp(char *);
int abs(int), atoi(const char *), rand(void);
long labs(long), atol(const char *), strtol(const char *, char **, int), random(void),
    lrand48(void);
long long llabs(long long), atoll(const char *), strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
double atof(const char *), strtod(const char *, char **), drand48(void);
float strtof(const char *, char **);
long double strtold(const char *, char **);
void srand(unsigned), srandom(unsigned), srand48(long);
div_t div(int, int);
ldiv_t ldiv(long, long);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

#endif
