// What the experiments on one failed cell share. Each kind of experiment has a file of its own, and
// investigate.c puts them in order.
#ifndef DIAGNOSE_INVESTIGATION_H
#define DIAGNOSE_INVESTIGATION_H

#include "diagnose/investigate.h"
#include "diagnose/peers.h"
#include "explain/cause.h"
#include "suite/experiment.h"

typedef struct {
    Arena *arena;
    const Laboratory *laboratory;
    const FailedCell *failed;
    const Lane *lane;
    Evidence *evidence;
    Explanation *explanation;
    Remedies remedies;
    PeerLanes peers;

    long runs_left;
    bool is_spent;         // something was left out for want of runs
    size_t runs, failures; // of the case as it is

    Strength strength; // of the cause that the rules give
    Cause shown;       // by a cure, a checker or the audit; it takes the place of the rules'
    Proof proof;       // of that
    Explanation before, after; // suspects that come ahead of the rules', and behind them
    const char *own_bug;       // why the program itself seems to be at fault; or NULL
} Investigation;

// investigation.c
bool has_runs(Investigation *state);
Trial try_plan(Investigation *state, TrialPlan plan);
void write_down(Investigation *state, const char *change, Effect effect, const char *detail);
void apply_rules(Investigation *state);
bool is_compiled_c(const Investigation *state);
bool imports_any(const Investigation *state, const Strings *names);
const Cause *cause_so_far(const Investigation *state);
bool is_explained(const Investigation *state); // by more than a symptom

// chance.c
bool is_flaky(const Investigation *state);
// Runs the unchanged case until it has run that often, or far more often if it turns out flaky.
void check_steadiness(Investigation *state, size_t runs);
// Whether a change that has just passed goes on passing until chance is ruled out. The effect is
// unknown if the runs were spent first.
Effect confirm_cure(Investigation *state, TrialPlan plan, const Trial *passed, size_t *passes);

// elsewhere.c
bool passes_with_another_jit(Investigation *state);
void look_for_a_pass(Investigation *state);
void try_every_peer(Investigation *state);

// calls.c
void compare_calls(Investigation *state);

// types.c
void compare_types(Investigation *state);

// audit.c
void audit_again(Investigation *state);

// cures.c
void try_remedies(Investigation *state, bool broad);

// checkers.c
// What the checker says is wrong with the program, with its lines. It has no id if there is nothing.
Cause ask_checker(Investigation *state, const Remedy *checker, bool *is_decisive);
void ask_checkers(Investigation *state);

// own_traits.c
void offer_traits(Investigation *state);

#endif
