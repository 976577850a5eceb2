// Programs that never started, and a PC of which a report says little.
#include "explain/rules.h"

#include "evidence/foreign.h"

#include <stdlib.h>

enum { CODE_ALIGNMENT = 16, ACCESS_REFUSED = 2 };

bool program_wrong_cpu(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const char *status = capture(scene, evidence->ending, "^exit status ([0-9]+)");
    if (!status || evidence->signal)
        return false;
    const char *flaw = foreign_program(evidence, scene->program, (int)strtol(status, NULL, 10));
    // Nothing but the program's own dynamic linker opens files.
    if (!flaw || evidence->lookup_count)
        return false;
    observe(scene, "%s is %s", scene->program, flaw);
    return blame(scene, CAUSE_LIBRARY_WRONG_ABI, "the program was built for another CPU",
                 "build it with this target's compiler, or name its own target with -t");
}

// With no memory map. Generated code begins at a round address, and a stray pointer seldom is one.
bool unexecutable_in_sight(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    if (evidence->region_count || !signal_is(scene, "SIGSEGV") || !scene->astray ||
        scene->pc < NULL_PAGE || (evidence->has_address && evidence->address != scene->pc))
        return false;
    if (evidence->has_code ? evidence->code != ACCESS_REFUSED || !evidence->has_address
                           : scene->pc % CODE_ALIGNMENT != 0)
        return false;
    observe(scene, "the PC, " HEX ", is in no file, and %s", scene->pc,
            evidence->has_code ? "access to it was refused"
                               : "is as round as the start of generated code");
    observe_caller(scene);
    doubt(scene, "see whether that page may be run: `info proc mappings` in gdb, or pmap; and "
                 "whether mprotect failed, as it does under PaX or SELinux");
    return blame(scene, CAUSE_MEMORY_NOT_EXECUTABLE,
                 "code was run from memory that is not executable",
                 "once the code is written, mprotect its whole pages with PROT_READ | PROT_EXEC, "
                 "and check the result");
}
