#ifndef _H_STRING
#define _H_STRING

#include <strings.h>

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), *memchr(const void *, int, size_t);
void *memccpy(void *, const void *, int, size_t);
int memcmp(const void *, const void *, size_t), strcoll(const char *, const char *);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t),
    *stpcpy(char *, const char *);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int), *strstr(const char *, const char *);
char *strpbrk(const char *, const char *), *strdup(const char *), *strndup(const char *, size_t);
char *strtok(char *, const char *), *strtok_r(char *, const char *, char **),
    *strsep(char **, const char *);
char *strerror(int), *strsignal(int);
size_t strlen(const char *), strnlen(const char *, size_t);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);

#endif
