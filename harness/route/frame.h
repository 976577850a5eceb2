// The frames that go between a cell, the link's relay and the agent (harness/agent/agent.c).
// Each is a type byte, a zero, a 16-bit channel, a 32-bit size, both big-endian, and its data.
#ifndef ROUTE_FRAME_H
#define ROUTE_FRAME_H

#include "base/text.h"

enum { FRAME_HEADER = 8, FRAME_PAYLOAD = 32768 };

typedef enum {
    // Between the relay and the agent.
    FRAME_HEARTBEAT = 'H',
    FRAME_OPEN = 'O',
    FRAME_CLOSE = 'Q',
    // From the relay to a cell.
    FRAME_GREETING = 'G', // lines: the host's uname, the agent's folder, HOME, PATH, the console
    FRAME_LOSS = 'E',     // a digit, which is a Loss, and the message
    // Files, either way. Paths are the host's.
    FRAME_FILE = 'F', // "OCTAL-MODE MTIME PATH", then FRAME_DATA any number of times, then the end
    FRAME_DATA = 'D',
    FRAME_FILE_END = 'C',
    FRAME_FOLDER = 'M',
    FRAME_SYMLINK = 'S', // the target, a NUL, the path
    FRAME_REMOVE = 'U',
    // Copies of a runtime that the host keeps, side by side in one folder.
    FRAME_LEASE = 'B',   // this copy is in use for as long as the connection lasts
    FRAME_SEED = 'Z',    // if "NAME-X" is not there, it starts as a copy of the newest "NAME-Y"
    FRAME_PUBLISH = 'N', // a copy, a NUL, its new path; if that is taken, the copy is removed
    FRAME_PRUNE = 'J',   // removes the old copies beside this one
    // Questions, and their answers.
    FRAME_LIST = 'L',   // a FRAME_ENTRY, "KIND MODE SUM PATH", for all that is below the path
    FRAME_EXISTS = 'T', // a FRAME_ENTRY if the path exists
    FRAME_SYNC = 'Y',   // "done" once all before it is done
    FRAME_ENTRY = 'l',
    FRAME_ENDING = 'x', // "done", "exit N", "signal NAME", "timeout", "over memory", "over folder"
    // or "trouble TEXT"
    // Running a program. Its ending comes first, then what it changed, then "done".
    FRAME_ARGUMENT = 'A',
    FRAME_VARIABLE = 'V',
    FRAME_CURRENT_FOLDER = 'P',
    FRAME_WATCH = 'W', // the folder whose changes are sent back
    FRAME_RUN = 'R',   // "SECONDS MEMORY FOLDER": its limits, the last two in bytes; 0 is none
    FRAME_INPUT = 'I', // empty at the end of the input
    FRAME_OUTPUT = '1',
    FRAME_ERRORS = '2',
    // Empty, it asks. The answer, which also comes before the ending, is "RUNNING HUNGRY": for how
    // many milliseconds the program has had no need of the link, and has been given all its input.
    FRAME_TIME = 't',
    FRAME_ACKNOWLEDGE = 'K', // one frame of a stream has been passed on, so another may follow
} FrameType;

typedef struct {
    FrameType type;
    unsigned channel;
    size_t size;
    char data[FRAME_PAYLOAD + 1]; // a NUL follows the data
} Frame;

typedef enum { FRAME_TAKEN, FRAME_INCOMPLETE, FRAME_GARBLED } FrameResult;

void frame_add(Text *buffer, FrameType type, unsigned channel, const void *data, size_t size);

// Moves the first frame out of `buffer`, if it is all there.
FrameResult frame_take(Text *buffer, Frame *frame);

// One read into, or one write from, a buffer. False at the end of the stream or on an error.
bool buffer_read(Text *buffer, int descriptor);
bool buffer_write(Text *buffer, int descriptor);

#endif
