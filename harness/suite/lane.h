// A lane is one target, on one route, under one runtime variant: all that its cells share.
#ifndef SUITE_LANE_H
#define SUITE_LANE_H

#include "suite/known.h"
#include "suite/routes.h"
#include "suite/suite.h"

// What the command line says of how to run code. Every field may be empty.
typedef struct {
    const char *route;
    Strings features;
    Strings runtime_roots;         // [TARGET:]NAME=[host:]PREFIX
    Strings hosts, shells, images; // each TARGET=VALUE
    const char *ssh_config;
    const char *cflags, *libs;
    const char *debian_suite; // whose packages fill the sysroots
    bool audit, coverage, interrupt;
    const char *interrupt_at;          // EVENT[:KEY]
    double memory_limit, folder_limit; // in MiB
    const char *cc;                    // in place of the target's; it may use %{root}
    const char *worktree;              // what %{root} is to a case under `bisect`
} LaneOptions;

// On which instructions an event lands. A sample has the edges, and the event's `most` others for
// each program of a sweep. The edges are the prologues and epilogues.
typedef enum { LAND_NOWHERE, LAND_ALL, LAND_EDGES, LAND_BODIES, LAND_SAMPLE } LandingPart;

typedef struct {
    LandingPart part;
    const char *keys;         // only those in these ranges, as the plugin takes them; or NULL
    const char *return_bytes; // how the plugin knows a return
} Aim;

// What a run has made ready for a lane or switched on, apart from its settings. Each string is NULL
// until then.
typedef struct {
    const char *link;          // the folder of the link to a remote target
    const char *plugin;        // the folder of qemu's plugin, while one of its tools is on
    const char *coverage;      // the folder in which the plugin marks the code that runs
    const char *ledger;        // the folder in which it notes who wrote the generated code
    const char *call_bytes;    // how it knows a call
    const char *build_scratch; // a folder for the build cache, while that is on
    const char *suite_copy;    // the folder of the copy in which a suite's tests run
    int rebuild;               // under `bisect`, which build is in the runtime's folder; else 0
    bool is_audited;
    bool is_interrupted;      // what passes is run again under each event
    const char *interrupt_at; // as in LaneOptions
    Aim aim;                  // while the settings are under an event
    bool follows_children;    // every program runs under proot
    bool skips_leak_check;
} RunState;

typedef struct {
    const Definition *target, *runtime;
    const char *label; // "mono", "mono:interp"
    const Route *route;
    Settings settings; // the target's, the runtime's, the command line's
    RunState state;
    Strings features;
    Strings declared; // the features that any lane may have; none if that is not known
    double timeout_scale;
    KnownFailures known;
    const char *own_sysroot;  // where `setup` puts the runtime's foreign packages; or NULL
    const char *unavailable;  // why no cell can run, and what to do; else NULL
    bool needs_setup;         // `bringup setup` is what to do
    const char *better_route; // how to get a route that runs programs, if one can be had; or NULL
    const char *trouble;      // why getting it ready to run failed; else NULL
    const char *not_audited;  // why it is not, though that was asked for; else NULL
    const char *not_interrupted; // the same, of --interrupt
    const char *not_covered;     // the same, of its coverage
    const char *host_uname;      // of a remote host, once it has been reached
} Lane;

const char *lane_get(Arena *arena, const Lane *lane, Key key);

// It is unavailable only until the user sets it up, or names a host that can be reached.
bool lane_lacks_setup(const Lane *lane);

// A copy that shares no settings, with more flags for what generates its code: the runtime if it
// declares `bisect-flags`, and else the C compiler.
Lane lane_with_flags(Arena *arena, const Lane *lane, const char *flags);

// The option that turns off one of the runtime's `bisect-flags`.
const char *lane_flag_off(Arena *arena, const Lane *lane, const char *flag);

// With a vendor, as in arm-unknown-linux-gnueabihf. A target that gives no triple gets one.
const char *full_triple(Arena *arena, const Settings *settings);

// The own build that is given for this target's runtime, or else for every target's; or NULL.
const char *lane_given_root(Arena *arena, const LaneOptions *options, const Lane *lane);

// VALUE from the last NAME=VALUE of `pairs`, or NULL.
const char *paired_with(const Strings *pairs, const char *name);

#endif
