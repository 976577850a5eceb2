#include "route/frame.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void drop_front(Text *buffer, size_t size)
{
    buffer->size -= size;
    memmove(buffer->bytes, buffer->bytes + size, buffer->size + 1);
}

void frame_add(Text *buffer, FrameType type, unsigned channel, const void *data, size_t size)
{
    unsigned char header[FRAME_HEADER] = {type, 0, channel >> 8, channel, 0, 0, size >> 8, size};
    text_add_bytes(buffer, header, sizeof header);
    text_add_bytes(buffer, data, size);
}

FrameResult frame_take(Text *buffer, Frame *frame)
{
    const unsigned char *header = (const unsigned char *)buffer->bytes;
    if (buffer->size < FRAME_HEADER)
        return FRAME_INCOMPLETE;
    frame->type = header[0];
    frame->channel = (unsigned)header[2] << 8 | header[3];
    frame->size = (size_t)header[6] << 8 | header[7];
    if (!header[0] || header[1] || header[4] || header[5] || frame->size > FRAME_PAYLOAD)
        return FRAME_GARBLED;
    if (buffer->size < FRAME_HEADER + frame->size)
        return FRAME_INCOMPLETE;
    memcpy(frame->data, header + FRAME_HEADER, frame->size);
    frame->data[frame->size] = '\0';
    drop_front(buffer, FRAME_HEADER + frame->size);
    return FRAME_TAKEN;
}

bool buffer_read(Text *buffer, int descriptor)
{
    char chunk[65536];
    ssize_t got = read(descriptor, chunk, sizeof chunk);
    if (got > 0)
        text_add_bytes(buffer, chunk, (size_t)got);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

bool buffer_write(Text *buffer, int descriptor)
{
    if (!buffer->size)
        return true;
    ssize_t wrote = send(descriptor, buffer->bytes, buffer->size, MSG_NOSIGNAL);
    if (wrote < 0 && errno == ENOTSOCK)
        wrote = write(descriptor, buffer->bytes, buffer->size);
    if (wrote > 0)
        drop_front(buffer, (size_t)wrote);
    return wrote >= 0 || errno == EAGAIN || errno == EINTR;
}
