#include "route/channel.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/process.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { SEND_BACKLOG = 64 << 10, ENTRY_LIMIT = 1000000 };

static bool attach(int socket, const struct sockaddr_un *address, bool listening)
{
    const struct sockaddr *name = (const struct sockaddr *)address;
    if (!listening)
        return connect(socket, name, sizeof *address) == 0;
    if (bind(socket, name, sizeof *address) != 0)
        return false;
    return listen(socket, SOMAXCONN) == 0;
}

static int make_socket(const char *link_folder, bool listening, Error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", link_folder);
    int made = socket(AF_UNIX, SOCK_STREAM, 0);
    if (made < 0 || !attach(made, &address, listening)) {
        error_set(error, "cannot reach the link at %s: %s", address.sun_path, strerror(errno));
        close_descriptor(&made);
        return -1;
    }
    fcntl(made, F_SETFD, FD_CLOEXEC);
    fcntl(made, F_SETFL, O_NONBLOCK);
    return made;
}

int channel_listen(const char *link_folder, Error *error)
{
    return make_socket(link_folder, true, error);
}

const char *channel_mark(Arena *arena, const char *link_folder, const char *what)
{
    return format(arena, "%s/" CHANNEL_SENT_FOLDER "/%016" PRIx64, link_folder, hash_text(0, what));
}

Channel *channel_open(Arena *arena, const char *link_folder, double seconds, Error *error)
{
    Channel *channel = arena_alloc(arena, sizeof *channel);
    channel->arena = channel->sending.arena = channel->received.arena = arena;
    channel->socket = make_socket(link_folder, false, error);
    channel->deadline = clock_now() + seconds;
    if (channel->socket < 0 || !channel_receive(channel, -1, error))
        return channel;
    Strings lines = split(arena, channel->frame.data, "\n");
    const char **fields[] = {&channel->uname, &channel->folder, &channel->home, &channel->path,
                             &channel->console};
    for (size_t i = 0; i < COUNT(fields); i++)
        *fields[i] = i < lines.count ? lines.items[i] : "";
    return channel;
}

bool channel_is_open(const Channel *channel)
{
    return channel->folder != NULL;
}

void channel_close(Channel *channel)
{
    close_descriptor(&channel->socket);
}

// One wait, in which bytes move both ways. False when no more can come.
static bool exchange(Channel *channel, int also, bool *also_ready)
{
    short events = (short)(POLLIN | (channel->sending.size ? POLLOUT : 0));
    struct pollfd watched[] = {{channel->socket, events, 0}, {also, POLLIN, 0}};
    if (channel->patience)
        channel->deadline = clock_now() + channel->patience;
    signals_poll(watched, COUNT(watched), clock_milliseconds_until(channel->deadline));
    *also_ready = watched[1].revents;
    if (watched[0].revents & POLLOUT && !buffer_write(&channel->sending, channel->socket))
        channel->sending.size = 0;
    if (signals_interrupted() || clock_now() >= channel->deadline)
        return false;
    if (watched[0].revents & ~POLLOUT)
        return buffer_read(&channel->received, channel->socket);
    return true;
}

void channel_send(Channel *channel, FrameType type, const void *data, size_t size)
{
    frame_add(&channel->sending, type, 0, data, size);
    for (bool ignored; channel->sending.size > SEND_BACKLOG;)
        if (!exchange(channel, -1, &ignored))
            channel->sending.size = 0;
}

void channel_send_text(Channel *channel, FrameType type, const char *text)
{
    channel_send(channel, type, text, strnlen(text, FRAME_PAYLOAD));
}

bool channel_receive(Channel *channel, int also, Error *error)
{
    Frame *frame = &channel->frame;
    bool open = true, also_ready = false;
    while (frame_take(&channel->received, frame) != FRAME_TAKEN) {
        if (!open && signals_interrupted())
            return fail_as(error, ERROR_INTERRUPTED, "interrupted");
        if (!open)
            return fail(error, "the host gave no answer");
        frame->type = 0;
        if (also_ready)
            return true;
        open = exchange(channel, also, &also_ready);
    }
    if (frame->type == FRAME_LOSS) {
        channel->loss = (Loss)(frame->data[0] - '0');
        return fail(error, "%s%s",
                    channel->loss == LOSS_REFUSED ? "" : "lost the link: ", frame->data + 1);
    }
    if (frame->type == FRAME_ENDING && starts_with(frame->data, "trouble "))
        return fail(error, "on the host: %s", frame->data + strlen("trouble "));
    return true;
}

bool channel_sync(Channel *channel, Strings *entries, Error *error)
{
    channel_send_text(channel, FRAME_SYNC, "");
    while (channel_receive(channel, -1, error)) {
        if (channel->frame.type == FRAME_ENDING)
            return true;
        if (channel->frame.type != FRAME_ENTRY || !entries || entries->count > ENTRY_LIMIT)
            return fail(error, "the host's answer makes no sense");
        strings_add(entries, copy(entries->arena, channel->frame.data));
    }
    return false;
}
