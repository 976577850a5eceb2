// The tool that lands an event just after each instruction under test. qemu must run one instruction
// to a block, since it delivers signals only between blocks. The arguments are:
//
//   landings=FOLDER   for the logs of interrupt_format.h
//   signal=NUMBER     this machine's number of the signal to send; without it, a thread is held
//                     until the guest's own suspension comes, as <bringup/interrupt.h> describes
//   part=edges|bodies only the prologues and epilogues, or only the rest
//   keys=FIRST-LAST+...   only the instructions in these ranges, in hex
//   times=COUNT       on how many of an instruction's runs: the first, the fourth, the sixteenth...
//   most=COUNT        for each program of a sweep: on so many instructions outside its edges, twice as
//                     many of its prologues and four times as many of its epilogues
//   credit=FILE       where to note the time for which a thread was held; see base/time_credit.h
//   calls=PATTERNS, returns=PATTERNS
#ifndef PLUGIN_INTERRUPT_INTERRUPT_H
#define PLUGIN_INTERRUPT_INTERRUPT_H

#include "../interrupt_format.h"
#include "../plugin.h"

// scope.c: which code is under test, and its records.
extern LandingLog *landing_log;

// An instruction, as it was translated.
typedef struct {
    Landing blank;
    char *text;
    bool is_generated, calls, is_near_return;
    _Atomic(Landing *) known; // its record, for the thread whose number is in that one's key
} Stop;

bool scope_start(const Arguments *arguments);
Stop *scope_stop(QemuBlock *block);                     // NULL if it is not under test
void scope_skip(uint64_t start, uint64_t end);          // this generated code is not
Landing *scope_landing(Stop *stop, bool follows_entry); // NULL if there is no room

// events.c
bool events_start(const Arguments *arguments);
void events_take_over(void);                  // once qemu has set its own handlers
void events_overhear(const SystemCall *call); // which is about to be made
void events_hear(const SystemCall *call);     // which has returned
bool events_are_heeded(void);                 // the program is ready for one
bool events_spare_this_thread(void);          // it provokes them or handles one, or it is all over
double events_now(void);
void events_land(Landing *landing); // and counts the hit, if one came

#endif
