#ifndef _H_STRINGS
#define _H_STRINGS

#include <stddef.h>

int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t);
int bcmp(const void *, const void *, size_t), ffs(int);
void bzero(void *, size_t), bcopy(const void *, void *, size_t);

#endif
