#define _DEFAULT_SOURCE // CMSG_SPACE
#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool open_pipe(int ends[2], Error *error)
{
    if (pipe(ends) != 0)
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

// A message of one byte that carries one descriptor.
typedef struct {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr header;
} Envelope;

static void address_envelope(Envelope *envelope)
{
    *envelope = (Envelope){.data = {&envelope->byte, 1}};
    envelope->header = (struct msghdr){.msg_iov = &envelope->data,
                                       .msg_iovlen = 1,
                                       .msg_control = envelope->control,
                                       .msg_controllen = sizeof envelope->control};
}

bool descriptor_send(int socket, int descriptor)
{
    Envelope envelope;
    address_envelope(&envelope);
    struct cmsghdr *control = CMSG_FIRSTHDR(&envelope.header);
    *control = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    return sendmsg(socket, &envelope.header, 0) == 1;
}

int descriptor_receive(int socket)
{
    Envelope envelope;
    int descriptor = -1;
    address_envelope(&envelope);
    if (recvmsg(socket, &envelope.header, 0) == 1 && CMSG_FIRSTHDR(&envelope.header))
        memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&envelope.header)), sizeof descriptor);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}
