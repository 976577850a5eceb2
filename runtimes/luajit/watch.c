// Tells bringup how far LuaJIT gets before it can run traces.lua, which tells the rest. It is the
// runtime's `watch-library`, and goes by the variables that LuaJIT asks for as it starts.
#include <bringup/preloaded.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;
// The program may be a script that starts LuaJIT, or no LuaJIT at all.
__attribute__((weak)) void *luaL_newstate(void);

static const char *progress;

static void note_step(const char *step)
{
    FILE *file = progress ? fopen(progress, "a") : NULL;
    if (!file)
        return;
    fprintf(file, "%s\n", step);
    fclose(file);
}

char *getenv(const char *name)
{
    size_t size = strlen(name);
    if (strcmp(name, "LUA_PATH") == 0)
        note_step("opening the package library");
    if (strcmp(name, "LUA_INIT") == 0)
        note_step("opened its libraries");
    for (char **each = environ; each && *each; each++)
        if (strncmp(*each, name, size) == 0 && (*each)[size] == '=')
            return *each + size + 1;
    return NULL;
}

ON_LOAD
{
    if (!luaL_newstate)
        return;
    // A child may be for another CPU.
    unsetenv("LD_PRELOAD");
    // With a LUA_INIT of the case's own, nothing would say that start-up is over.
    const char *init = getenv("LUA_INIT");
    if (init && strstr(init, "BRINGUP_TRACES"))
        progress = getenv("BRINGUP_PROGRESS");
    note_step("loaded the runtime");
}
