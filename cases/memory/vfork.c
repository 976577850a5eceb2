// A child of vfork shares its parent's memory, which is how posix_spawn reports a missing program.
// NEEDS: boot/output.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in has neither call
// XFAIL: route=qemu-user
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu turns vfork into fork, and glibc's posix_spawn loses errors
// FAILS-WITH: failed: the parent sees what the child of vfork wrote
// TRAIT: vfork copies the parent's memory, as fork does
// REASON: send the child's error through a pipe that closes on exec
// FAILS-WITH: failed: the parent sees what the child of vfork wrote
// TRAIT: posix_spawn succeeds for a program that is missing
// REASON: take an exit status of 127 to mean that the program did not start
// FAILS-WITH: failed: posix_spawn reports the missing program
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int written;

static void await_exit(pid_t child, int expected)
{
    int status;
    check_call(waitpid(child, &status, 0) == child, "waitpid");
    check(WIFEXITED(status), "the child exits");
    check_equal(WEXITSTATUS(status), expected, "the child's exit status");
}

int main(void)
{
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0) {
        written = 1; // NOLINT(clang-analyzer-unix.Vfork)
        _exit(3);
    }
    check_call(child > 0, "vfork");
    await_exit(child, 3);

    char *arguments[] = {"./no-such-program", NULL}, *environment[] = {NULL};
    pid_t spawned;
    int error = posix_spawn(&spawned, arguments[0], NULL, NULL, arguments, environment);
    printf("posix_spawn of a missing program returns %d\n", error);
    if (error)
        check_equal(error, ENOENT, "the error of posix_spawn");
    else
        await_exit(spawned, 127);

    check(written, "the parent sees what the child of vfork wrote");
    check(error, "posix_spawn reports the missing program");
    return 0;
}
