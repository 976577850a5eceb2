#include "route/vm.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "base/signals.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONSOLE_TAIL = 800 };

typedef struct {
    Arena *arena;
    const Settings *settings;
    const char *target, *machine, *console;
    const char *built; // the folder that the target's `guest-builder` filled; or NULL
    Strings options;   // for qemu, after the target's own
} Guest;

static const char *get(const Guest *guest, Key key)
{
    return settings_get(guest->arena, guest->settings, key);
}

// In one of qemu's comma-separated options, a comma is written twice.
static const char *escape_commas(Arena *arena, const char *value)
{
    return replace_all(arena, value, ",", ",,");
}

// With -no-reboot, a kernel that restarts after a panic ends qemu.
static void add_common_options(Guest *guest)
{
    const char *console = format(guest->arena, "file,id=console,append=on,path=%s",
                                 escape_commas(guest->arena, guest->console));
    strings_add_all(&guest->options,
                    WORDS("-accel", get(guest, KEY_ACCELERATOR), "-nodefaults", "-display", "none",
                          "-no-reboot", "-chardev", console, "-serial", "chardev:console"));
}

static Strings qemu_argv(const Guest *guest)
{
    const char *options = shell_join(guest->arena, guest->options.items);
    return shell_argv(guest->arena, format(guest->arena, "%s %s", guest->machine, options));
}

// The guest's init puts a shell on a virtio serial port, and that port is qemu's own stdio.
static bool boot_built_guest(Guest *guest, Strings *argv, Error *error)
{
    Arena *arena = guest->arena;
    if (!*get(guest, KEY_GUEST_PACKAGES))
        return fail(error,
                    "%s has no guest that can be built; give it a disk image with --image %s=FILE "
                    "(docs/hosts.md says how to make one)",
                    guest->target, guest->target);
    const char *kernel = path_join(arena, get(guest, KEY_GUEST), "kernel");
    const char *initrd = path_join(arena, get(guest, KEY_GUEST), "initrd");
    if (!is_file(kernel) || !is_file(initrd))
        return fail(error, "the guest is not built; run `bringup setup %s --route vm`",
                    guest->target);
    const char *line =
        format(arena, "quiet panic=-1 oops=panic mitigations=off cryptomgr.notests %s",
               get(guest, KEY_KERNEL_OPTIONS));
    strings_add_all(&guest->options, WORDS("-kernel", kernel, "-initrd", initrd, "-append", line));
    strings_add_all(&guest->options,
                    WORDS("-chardev", "stdio,id=shell,signal=off", "-device", "virtio-serial-pci",
                          "-device", "virtserialport,chardev=shell"));
    *argv = qemu_argv(guest);
    return true;
}

// A relative path starts at the file that holds it. NULL if the image cannot be read.
static const char *find_image(const Guest *guest, Error *error)
{
    Arena *arena = guest->arena;
    const Setting *setting = settings_find(guest->settings, KEY_IMAGE);
    const char *image = get(guest, KEY_IMAGE);
    if (setting->file)
        image = path_join(arena, path_folder(arena, setting->file), image);
    if (access(image, R_OK) == 0 && !is_folder(image))
        return path_absolute(arena, image);
    const char *cause = strerror(is_folder(image) ? EISDIR : errno);
    error_set(error, "cannot read the disk image %s: %s; docs/hosts.md says how to make one", image,
              cause);
    if (setting->file)
        error_set_at(error, path_shown(arena, setting->file), setting->line, 0, "%s", error->text);
    return NULL;
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static bool find_free_port(int *port, Error *error)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    bool found = probe >= 0;
    if (found)
        found = bind(probe, (struct sockaddr *)&address, size) == 0;
    if (found)
        found = getsockname(probe, (struct sockaddr *)&address, &size) == 0;
    if (!found)
        error_set(error, "cannot get a port on 127.0.0.1: %s", strerror(errno));
    close_descriptor(&probe);
    *port = ntohs(address.sin_port);
    return found;
}

// The disk and the network are virtio devices, unless the machine attaches them to its own.
static void add_image_options(Guest *guest, const char *image, int port)
{
    Arena *arena = guest->arena;
    const char *disk = format(arena, "if=none,id=disk,snapshot=on,%sfile=%s",
                              guest->built ? "format=raw," : "", escape_commas(arena, image));
    const char *net = format(arena, "user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:%d-:22", port);
    strings_add_all(&guest->options, WORDS("-drive", disk, "-netdev", net));
    if (!strstr(guest->machine, "drive=disk"))
        strings_add_all(&guest->options, WORDS("-device", "virtio-blk-pci,drive=disk"));
    if (!strstr(guest->machine, "netdev=net"))
        strings_add_all(&guest->options, WORDS("-device", "virtio-net-pci,netdev=net,romfile="));
}

// qemu's own complaints go to the console log too.
static pid_t start_qemu(const Guest *guest, Error *error)
{
    int log = open(guest->console, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) {
        error_set(error, "cannot write %s: %s", guest->console, strerror(errno));
        return -1;
    }
    Command command = {.argv = qemu_argv(guest).items, .attached = true};
    pid_t qemu = process_start(&command, (int[]){-1, log, log}, error);
    close(log);
    return qemu;
}

// qemu accepts a connection whether or not the guest listens, so only a greeting counts.
static bool is_greeted(int port, double deadline)
{
    struct sockaddr_in address = loopback(port);
    struct pollfd watched[] = {{socket(AF_INET, SOCK_STREAM, 0), POLLIN, 0}};
    char first;
    fcntl(watched[0].fd, F_SETFL, O_NONBLOCK);
    int connected = connect(watched[0].fd, (struct sockaddr *)&address, sizeof address);
    int ready = 0;
    if (connected == 0 || errno == EINPROGRESS)
        ready = signals_poll(watched, COUNT(watched), clock_milliseconds_until(deadline));
    bool greeted = false;
    if (ready > 0)
        greeted = read(watched[0].fd, &first, 1) == 1;
    close_descriptor(&watched[0].fd);
    return greeted;
}

static const char *console_tail(const Guest *guest)
{
    size_t size = 0;
    // This only adds detail to an error that is being reported.
    const char *text = file_read(guest->arena, guest->console, 64 << 20, &size, &(Error){0});
    if (!text || !size)
        return "; its console is empty";
    Text tail = {.arena = guest->arena};
    for (size_t i = size > CONSOLE_TAIL ? size - CONSOLE_TAIL : 0; i < size; i++)
        if (text[i] != '\r')
            text_add_char(&tail, text[i]);
    const char *shown = printable(guest->arena, text_string(&tail), tail.size);
    return format(guest->arena, "; its console ends:\n%s", trim(copy(guest->arena, shown)));
}

static bool await_ssh(const Guest *guest, pid_t qemu, int port, double deadline, Error *error)
{
    for (double start = clock_now(); !signals_interrupted(); clock_sleep(0.1)) {
        double now = clock_now();
        if (waitpid(qemu, NULL, WNOHANG) != 0)
            return fail(error, "qemu ended before the guest's ssh answered%s", console_tail(guest));
        if (now >= deadline)
            return fail(error, "the guest's ssh did not answer in %.0f s (connect-timeout)%s",
                        now - start, console_tail(guest));
        // A guest that is slow to boot is slow to greet as well.
        double patience = now + 1 + (now - start) / 10;
        if (is_greeted(port, patience < deadline ? patience : deadline))
            return true;
    }
    return fail_as(error, ERROR_INTERRUPTED, "interrupted while the guest was booting");
}

// ssh splits an option's value at spaces, and expands % in a path.
static const char *ssh_file_option(const Guest *guest, const char *option, const char *name)
{
    Arena *arena = guest->arena;
    const char *path = with_backslashes(arena, path_join(arena, guest->built, name), "\"\\");
    return format(arena, "%s=\"%s\"", option, replace_all(arena, path, "%", "%%"));
}

// A guest that was built here has keys of its own, and none of the user's ssh files has a say.
static void add_own_keys(const Guest *guest, Strings *argv)
{
    strings_add_all(argv,
                    WORDS("-F", "none", "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none",
                          "-o", "StrictHostKeyChecking=yes", "-o", "UpdateHostKeys=no"));
    strings_add_all(argv, WORDS("-o", ssh_file_option(guest, "IdentityFile", "key"), "-o",
                                ssh_file_option(guest, "UserKnownHostsFile", "known_hosts")));
}

// The port changes with each boot, so the user's config and known hosts see a name that does not.
static Strings ssh_argv(const Guest *guest, int port)
{
    Arena *arena = guest->arena;
    const char *name = format(arena, "bringup-%s", guest->target);
    Strings argv = {.arena = arena};
    strings_add(&argv, "ssh");
    if (guest->built)
        add_own_keys(guest, &argv);
    else if (*get(guest, KEY_SSH_CONFIG))
        strings_add_all(&argv, WORDS("-F", get(guest, KEY_SSH_CONFIG)));
    strings_add_all(&argv, WORDS("-T", "-o", "BatchMode=yes", "-o", "HostName=127.0.0.1", "-o",
                                 "ProxyCommand=none", "-o", "ControlPath=none", "-o",
                                 format(arena, "HostKeyAlias=%s", name)));
    strings_add_all(&argv, WORDS("-p", format(arena, "%d", port), "-l", get(guest, KEY_IMAGE_USER),
                                 name, "sh"));
    return argv;
}

// Adds the built guest's kernel, and returns its disk. NULL if it is not whole.
static const char *use_built_files(Guest *guest, Error *error)
{
    Arena *arena = guest->arena;
    for (const char *const *name = WORDS("kernel", "disk", "key", "known_hosts"); *name; name++)
        if (!is_file(path_join(arena, guest->built, *name))) {
            error_set(error, "%s/%s is missing; run `bringup setup %s --route vm`", guest->built,
                      *name, guest->target);
            return NULL;
        }
    strings_add_all(&guest->options, WORDS("-kernel", path_join(arena, guest->built, "kernel"),
                                           "-append", get(guest, KEY_KERNEL_OPTIONS)));
    return path_join(arena, guest->built, "disk");
}

static bool boot_image(Guest *guest, double deadline, Strings *argv, Error *error)
{
    const char *image = guest->built ? use_built_files(guest, error) : find_image(guest, error);
    int port;
    if (!image || !find_free_port(&port, error))
        return false;
    add_image_options(guest, image, port);
    pid_t qemu = start_qemu(guest, error);
    *argv = ssh_argv(guest, port);
    if (qemu <= 0)
        return false;
    return await_ssh(guest, qemu, port, deadline, error);
}

bool vm_boot(Arena *arena, const Settings *settings, const char *console, double deadline,
             Strings *argv, Error *error)
{
    Guest guest = {
        .arena = arena, .settings = settings, .console = console, .options.arena = arena};
    guest.target = get(&guest, KEY_TARGET);
    guest.machine = get(&guest, KEY_MACHINE);
    if (!*guest.machine)
        return fail(error, "%s has no qemu-system command; set `machine` in its [vm] section",
                    guest.target);
    add_common_options(&guest);
    if (*get(&guest, KEY_GUEST_BUILDER) && *get(&guest, KEY_GUEST))
        guest.built = get(&guest, KEY_GUEST);
    if (guest.built || *get(&guest, KEY_IMAGE))
        return boot_image(&guest, deadline, argv, error);
    return boot_built_guest(&guest, argv, error);
}
