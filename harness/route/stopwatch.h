// Splits the time of one call on a remote host between the program and the link, and credits the
// link's share to the cell's deadline. The agent says how long the program has run.
#ifndef ROUTE_STOPWATCH_H
#define ROUTE_STOPWATCH_H

#include "route/channel.h"
#include "route/workspace.h"

typedef struct {
    int file; // of time credits; -1 if no script is waiting for this call
    double started, credited;
    double running, hungry; // as in the agent's last FRAME_TIME
    double starved;         // spent here with no input to give the program
    double blocked;         // spent here waiting to pass its output on
    double asked, blocked_when_asked;
    bool released; // the reader of its output is so slow that no more is being credited
} Stopwatch;

Stopwatch stopwatch_start(Arena *arena, const Workspace *workspace);
void stopwatch_stop(Stopwatch *watch);

// Ask once the program has been started. Each answer, in channel->frame, brings the next question.
void stopwatch_ask(Stopwatch *watch, Channel *channel);
void stopwatch_hear(Stopwatch *watch, Channel *channel);

// Writes the program's output. A slow reader's time is not the link's.
void stopwatch_write(Stopwatch *watch, int descriptor, const char *bytes, size_t size);

#endif
