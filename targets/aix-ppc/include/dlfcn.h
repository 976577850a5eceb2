#ifndef _H_DLFCN
#define _H_DLFCN

#include <stddef.h>

#define RTLD_NOW 0x2
#define RTLD_LAZY 0x4
#define RTLD_GLOBAL 0x10000
#define RTLD_MEMBER 0x40000
#define RTLD_LOCAL 0x80000
#define RTLD_DEFAULT ((void *)-1)

void *dlopen(const char *, int);
void *dlsym(void *, const char *);
char *dlerror(void);
int dlclose(void *);

#endif
