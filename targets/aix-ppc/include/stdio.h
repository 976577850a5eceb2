#ifndef _H_STDIO
#define _H_STDIO

#include <stdarg.h>
#include <sys/types.h>

typedef struct __file FILE;
extern FILE *stdin, *stdout, *stderr;

#define EOF (-1)
#define BUFSIZ 4096
#define FILENAME_MAX 255
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IONBF 04
#define _IOLBF 0100

int printf(const char *, ...), vprintf(const char *, va_list);
int fprintf(FILE *, const char *, ...), vfprintf(FILE *, const char *, va_list);
int sprintf(char *, const char *, ...), vsprintf(char *, const char *, va_list);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, va_list);
int scanf(const char *, ...), vscanf(const char *, va_list);
int fscanf(FILE *, const char *, ...), vfscanf(FILE *, const char *, va_list);
int sscanf(const char *, const char *, ...), vsscanf(const char *, const char *, va_list);
FILE *fopen(const char *, const char *), *fdopen(int, const char *), *tmpfile(void);
FILE *freopen(const char *, const char *, FILE *);
int fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fileno(FILE *);
int fgetc(FILE *), getc(FILE *), getchar(void), ungetc(int, FILE *);
int fputc(int, FILE *), putc(int, FILE *), putchar(int), fputs(const char *, FILE *),
    puts(const char *);
char *fgets(char *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
int fseek(FILE *, long, int), setvbuf(FILE *, char *, int, size_t);
long ftell(FILE *);
void rewind(FILE *), clearerr(FILE *), setbuf(FILE *, char *), perror(const char *);
void flockfile(FILE *), funlockfile(FILE *);
int remove(const char *), rename(const char *, const char *);

#endif
