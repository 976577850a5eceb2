#include "route/link.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/signals.h"
#include "base/system.h"
#include "route/channel.h"
#include "route/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MOST_CLIENTS = 1000,
    SEND_BACKLOG = 256 << 10,
    CLIENT_BACKLOG = 4 << 20,
    REBOOTS = 3,
    LONGEST_PAUSE = 2
};

typedef struct {
    int socket; // -1 if the slot is free
    unsigned channel;
    bool leaving; // close it once `sending` is empty
    Arena arena;
    Text sending, received;
} Client;

typedef struct {
    Transport transport;
    int listener;
    Client clients[MOST_CLIENTS];
    size_t client_end;
    unsigned last_channel;
    double patience, last_heard, last_beat;
    bool ever_connected, given_up;
    Error refusal;
    Frame frame;
} Relay;

static bool connected(const Relay *relay)
{
    return relay->transport.greeting != NULL;
}

static void tell_of_loss(Client *client, Loss loss, const char *message)
{
    const char *text = format(&client->arena, "%d%s", loss, message);
    if (!client->leaving)
        frame_add(&client->sending, FRAME_LOSS, 0, text, strlen(text));
    client->leaving = true;
}

static void drop_client(Relay *relay, Client *client)
{
    if (!client->leaving && connected(relay))
        frame_add(&relay->transport.sending, FRAME_CLOSE, client->channel, "", 0);
    close_descriptor(&client->socket);
    arena_free(&client->arena);
}

static void lose(Relay *relay, Loss loss, const char *what)
{
    Error message;
    error_set(&message, "%s%s", what, transport_complaint(&relay->transport));
    transport_close(&relay->transport, 0);
    for (size_t i = 0; i < relay->client_end; i++)
        if (relay->clients[i].socket >= 0)
            tell_of_loss(&relay->clients[i], loss, message.text);
}

// An outage may last until `deadline`. A guest has none: it boots or it does not.
static bool may_try_again(const Relay *relay, int tries, double deadline)
{
    if (!relay->ever_connected || signals_interrupted())
        return false;
    return transport_is_guest(&relay->transport) ? tries < REBOOTS : clock_now() < deadline;
}

static void pause_after(int tries)
{
    int milliseconds = tries < LONGEST_PAUSE * 4 ? tries * 250 : LONGEST_PAUSE * 1000;
    signals_poll(NULL, 0, milliseconds);
}

// A host that was never reached is not tried again: every cell would wait for it in turn.
static void connect_host(Relay *relay)
{
    Arena scratch = {0};
    const char *sent = path_join(&scratch, relay->transport.folder, CHANNEL_SENT_FOLDER);
    double deadline = clock_now() + settings_number(relay->transport.settings, KEY_CONNECT_TIMEOUT);
    for (int try = 0; !connected(relay) && !relay->given_up; try++) {
        pause_after(try);
        remove_tree(sent);
        if (folder_make(sent, &relay->refusal) &&
            transport_open(&relay->transport, &relay->refusal))
            break;
        transport_close(&relay->transport, 2);
        relay->given_up = !may_try_again(relay, try + 1, deadline);
    }
    relay->ever_connected = true;
    relay->last_heard = clock_now();
    arena_free(&scratch);
}

static Client *client_on(Relay *relay, unsigned channel)
{
    for (size_t i = 0; i < relay->client_end; i++)
        if (relay->clients[i].socket >= 0 && relay->clients[i].channel == channel)
            return &relay->clients[i];
    return NULL;
}

static void admit(Relay *relay)
{
    int socket = accept(relay->listener, NULL, NULL);
    size_t slot = 0;
    while (slot < relay->client_end && relay->clients[slot].socket >= 0)
        slot++;
    if (socket < 0 || slot == MOST_CLIENTS) {
        close_descriptor(&socket);
        return;
    }
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    fcntl(socket, F_SETFL, O_NONBLOCK);
    if (!connected(relay))
        connect_host(relay);
    // Numbers are not reused soon, so that a late frame cannot reach the wrong cell.
    do
        relay->last_channel = relay->last_channel % 0xffff + 1;
    while (client_on(relay, relay->last_channel));
    Client *client = &relay->clients[slot];
    if (slot == relay->client_end)
        relay->client_end++;
    *client = (Client){.socket = socket, .channel = relay->last_channel};
    client->sending = client->received = (Text){.arena = &client->arena};
    const char *greeting = relay->transport.greeting;
    if (greeting) {
        frame_add(&relay->transport.sending, FRAME_OPEN, client->channel, "", 0);
        frame_add(&client->sending, FRAME_GREETING, 0, greeting, strlen(greeting));
    } else {
        tell_of_loss(client, LOSS_REFUSED, relay->refusal.text);
    }
}

static void hear_client(Relay *relay, Client *client)
{
    Frame *frame = &relay->frame;
    bool open = buffer_read(&client->received, client->socket);
    while (frame_take(&client->received, frame) == FRAME_TAKEN)
        if (!client->leaving)
            frame_add(&relay->transport.sending, frame->type, client->channel, frame->data,
                      frame->size);
    if (!open)
        drop_client(relay, client);
}

static void hear_agent(Relay *relay)
{
    Frame *frame = &relay->frame;
    FrameResult result;
    bool open = buffer_read(&relay->transport.received, relay->transport.output);
    while ((result = frame_take(&relay->transport.received, frame)) == FRAME_TAKEN) {
        Client *client = client_on(relay, frame->channel);
        relay->last_heard = clock_now();
        if (client && frame->type == FRAME_CLOSE)
            tell_of_loss(client, LOSS_REFUSED, "the agent's process for this cell was killed");
        else if (client && !client->leaving && frame->type != FRAME_LOSS)
            frame_add(&client->sending, frame->type, 0, frame->data, frame->size);
    }
    if (result == FRAME_GARBLED)
        lose(relay, LOSS_CLOSED, "the stream was garbled");
    else if (!open)
        lose(relay, LOSS_CLOSED, "the connection closed");
}

// A cell's streams are paced by acknowledgements, so only files, which it takes as fast as it
// can store them, can pile up here. Then the agent has to wait.
static bool is_backlogged(const Relay *relay)
{
    for (size_t i = 0; i < relay->client_end; i++)
        if (relay->clients[i].socket >= 0 && relay->clients[i].sending.size > CLIENT_BACKLOG)
            return true;
    return false;
}

static void keep_time(Relay *relay, bool listening)
{
    if (!listening)
        relay->last_heard = clock_now();
    if (connected(relay) && clock_now() - relay->last_heard > relay->patience)
        lose(relay, LOSS_SILENT, "it stopped answering");
    if (connected(relay) && clock_now() - relay->last_beat > 0.5) {
        frame_add(&relay->transport.sending, FRAME_HEARTBEAT, 0, "", 0);
        relay->last_beat = clock_now();
    }
}

static void flush(Relay *relay)
{
    Transport *transport = &relay->transport;
    if (connected(relay) && !buffer_write(&transport->sending, transport->input))
        lose(relay, LOSS_CLOSED, "the connection closed");
    for (EACH(Client, client, relay->clients, relay->client_end)) {
        if (client->socket < 0)
            continue;
        bool open = buffer_write(&client->sending, client->socket);
        if (!open || (client->leaving && !client->sending.size))
            drop_client(relay, client);
    }
}

static void turn(Relay *relay)
{
    enum { LISTENER, FROM_AGENT, TO_AGENT, CLIENTS };
    const Transport *transport = &relay->transport;
    bool listening = connected(relay) && !is_backlogged(relay);
    size_t pending = connected(relay) ? transport->sending.size : 0, count = relay->client_end;
    struct pollfd watched[CLIENTS + MOST_CLIENTS] = {
        {relay->listener, POLLIN, 0},
        {listening ? transport->output : -1, POLLIN, 0},
        {pending ? transport->input : -1, POLLOUT, 0}};
    for (size_t i = 0; i < count; i++) {
        const Client *client = &relay->clients[i];
        int events = (pending < SEND_BACKLOG ? POLLIN : 0) | (client->sending.size ? POLLOUT : 0);
        watched[CLIENTS + i] = (struct pollfd){client->socket, (short)events, 0};
    }
    signals_poll(watched, CLIENTS + count, 250);
    if (watched[FROM_AGENT].revents)
        hear_agent(relay);
    for (size_t i = 0; i < count; i++)
        if (watched[CLIENTS + i].revents & ~POLLOUT)
            hear_client(relay, &relay->clients[i]);
    keep_time(relay, listening);
    flush(relay);
    if (watched[LISTENER].revents)
        admit(relay);
}

static void serve(Arena *arena, const Settings *settings, const Link *link, const char *console,
                  int listener)
{
    Relay *relay = arena_alloc(arena, sizeof *relay);
    relay->transport = (Transport){settings, link->folder, console, .input = -1, .output = -1};
    relay->listener = listener;
    relay->patience = settings_number(settings, KEY_LINK_TIMEOUT);
    signals_catch_interrupts();
    // Ctrl-C must leave ssh alive for long enough to clear the host up.
    signal(SIGINT, SIG_IGN);
    system_adopt_orphans();
    connect_host(relay);
    while (!signals_interrupted())
        turn(relay);
    // Nothing in a guest outlasts it.
    transport_close(&relay->transport, transport_is_guest(&relay->transport) ? 0 : 10);
    remove_tree(link->folder);
}

bool link_open(Arena *arena, const Settings *settings, const char *console, Link *link,
               Error *error)
{
    int lifeline[2] = {-1, -1};
    *link = (Link){.folder = folder_make_temporary(arena, error), .lifeline = -1};
    int listener = link->folder ? channel_listen(link->folder, error) : -1;
    if (listener >= 0 && open_pipe(lifeline, error)) {
        link->relay = fork();
        if (link->relay < 0)
            error_set(error, "cannot start a process: %s", strerror(errno));
    }
    if (lifeline[0] >= 0 && link->relay == 0) {
        close(lifeline[1]);
        signals_set_lifeline(lifeline[0]);
        serve(arena, settings, link, console ? console : path_join(arena, link->folder, "console"),
              listener);
        _exit(0);
    }
    close_descriptor(&listener);
    close_descriptor(&lifeline[0]);
    link->lifeline = lifeline[1];
    if (link->relay <= 0)
        link_close(link);
    return link->relay > 0;
}

void link_close(Link *link)
{
    close_descriptor(&link->lifeline);
    if (link->relay > 0)
        process_reap(link->relay, 30);
    if (link->folder)
        remove_tree(link->folder);
    *link = (Link){.lifeline = -1};
}
