// What the plugin's tool for interruptions leaves of one process: a head, and then a record for each
// instruction under test, in the order in which they first ran. The file is mapped, and so outlasts
// a crash.
#ifndef PLUGIN_INTERRUPT_FORMAT_H
#define PLUGIN_INTERRUPT_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_LANDINGS = 1 << 19, LANDING_BYTES = 15, MOST_MODULES = 16, MODULE_PATH_LIMIT = 4096 };
enum { LANDING_TEXT_LIMIT = 96, MOST_KEY_RANGES = 256 };

// The key of an instruction in a file is its offset there. That of a generated one has this bit, the
// number of its thread, and how many others that thread had run before it. So a key is the same in
// the next run, wherever the code then lies.
#define KEY_IS_GENERATED (UINT64_C(1) << 40)
enum { KEY_THREAD_SHIFT = 24 };

typedef struct {
    uint64_t key, address;
    uint32_t runs;  // how often it ran while the event could have come
    uint32_t order; // of its last try among all the tries, from 1; or 0
    uint8_t tries;  // how often an event was meant to land just after it
    uint8_t hits;   // and how often one did
    uint8_t module; // for one in a file
    bool is_edge;   // it is in a prologue or an epilogue
    bool is_due;    // it was among those that were asked for
    uint8_t size;
    unsigned char bytes[LANDING_BYTES];
} Landing;

typedef struct {
    _Atomic uint32_t count, tries;
    _Atomic bool has_listened; // the program has at some time been ready for the event
    bool is_incomplete;        // it had too many instructions, or qemu did not run them one by one
    bool was_misled;  // the provoker sent a thread another signal before the one that stopped it
    double last_time; // of the last try
    char last_text[LANDING_TEXT_LIMIT]; // its instruction
    char modules[MOST_MODULES][MODULE_PATH_LIMIT];
    Landing landings[];
} LandingLog;

// In the folder of the logs, each line of this file has the offsets at which some code under test
// starts and ends, in hex, and its file. A path that ends in a slash stands for every file below it.
#define RANGES_FILE "ranges"

#endif
