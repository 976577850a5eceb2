// Mono's log profiler listens for commands on every interface, and has no option against it.
// Preloaded, this keeps the port on loopback.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>

// glibc's own prototype takes a union under _GNU_SOURCE.
#define bind declared_bind
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#undef bind

typedef int (*Bind)(int, const struct sockaddr *, socklen_t);

int bind(int descriptor, const struct sockaddr *address, socklen_t size)
{
    Bind real = (Bind)dlsym(RTLD_NEXT, "bind");
    if (address->sa_family == AF_INET6) {
        errno = EAFNOSUPPORT;
        return -1;
    }
    if (address->sa_family != AF_INET)
        return real(descriptor, address, size);
    struct sockaddr_in local = *(const struct sockaddr_in *)address;
    local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return real(descriptor, (const struct sockaddr *)&local, sizeof local);
}

// Whether a module that is loaded later will get the bind() above.
int is_kept_on_loopback(void)
{
    static const char here = 0;
    Dl_info own, found;
    return dladdr(&here, &own) && dladdr(dlsym(RTLD_DEFAULT, "bind"), &found) &&
           own.dli_fbase == found.dli_fbase;
}
