#include "notes.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_UNSUPPORTED = 125 };

extern const char aix_only_names[];
static char *notes_path;

void notes_start(void)
{
    const char *path = getenv("BRINGUP_NOTES");
    notes_path = path ? strdup(path) : NULL;
}

void note(const char *format, ...)
{
    int file = notes_path ? open(notes_path, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
    if (file < 0)
        return;
    char line[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t length = strcspn(line, "\n");
    line[length] = '\n';
    if (write(file, line, length + 1) < 0)
        perror(notes_path);
    close(file);
}

void needs_aix_host(const char *what)
{
    note("unsupported needs an AIX host: the stand-in lacks %s", what);
    fprintf(stderr, "needs an AIX host: the stand-in lacks %s\n", what);
    _exit(EXIT_UNSUPPORTED);
}

void stop_if_aix_only(const char *name)
{
    char pattern[128];
    int used = 0;
    for (const char *rest = aix_only_names; sscanf(rest, "%127s%n", pattern, &used) == 1;
         rest += used)
        if (fnmatch(pattern, name, 0) == 0)
            needs_aix_host(name);
}
