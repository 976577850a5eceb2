// A cell's end of a link: its own conversation with the agent. When it closes, the agent kills
// whatever it was running for it. All that comes from it is untrusted.
#ifndef ROUTE_CHANNEL_H
#define ROUTE_CHANNEL_H

#include "base/error.h"
#include "route/frame.h"

// In a link's folder: marks for what the host has been sent. Emptied for each new connection.
#define CHANNEL_SENT_FOLDER "sent"

typedef enum {
    LOSS_NONE,
    LOSS_REFUSED, // trying again will not help
    LOSS_CLOSED,
    LOSS_SILENT,
} Loss;

typedef struct {
    Arena *arena;
    int socket;
    Text sending, received;
    Frame frame;     // the last one received
    double deadline; // for every wait; the caller may move it
    double patience; // unless 0, the deadline is this long after the last bytes moved
    Loss loss;
    const char *uname, *folder, *home, *path; // the host's
    const char *console;
} Channel;

// Waits until the link is up. Never NULL, and to be closed either way: see channel_is_open().
Channel *channel_open(Arena *arena, const char *link_folder, double seconds, Error *error);
bool channel_is_open(const Channel *channel);
void channel_close(Channel *channel);

// Sending is buffered, and trouble with it shows at the next receive.
void channel_send(Channel *channel, FrameType type, const void *data, size_t size);
void channel_send_text(Channel *channel, FrameType type, const char *text);

// Waits for a frame, or until `also` (may be -1) is readable, in which case frame.type is 0.
// False if the link is lost or the agent reports trouble.
bool channel_receive(Channel *channel, int also, Error *error);

// Waits until the agent has done all that was sent. Its FRAME_ENTRY answers go to `entries`,
// which may be NULL.
bool channel_sync(Channel *channel, Strings *entries, Error *error);

int channel_listen(const char *link_folder, Error *error); // the relay's end; -1 on an error

// The file in CHANNEL_SENT_FOLDER that marks `what` as sent.
const char *channel_mark(Arena *arena, const char *link_folder, const char *what);

#endif
