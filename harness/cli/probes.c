#include "base/path.h"
#include "cli/cli.h"
#include "cli/single.h"
#include "probes/fire.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Strings providers, only, environment;
    bool json, fire;
    double limit, seconds;
    ProbeFiles files; // the binary, and then its objects
    Declarations declared;
    LostProbes lost;
    Firing firing;
} Inquiry;

static size_t hits_of(const Firing *firing, const Probe *probe)
{
    size_t count = 0;
    for (size_t i = 0; i < firing->count; i++)
        count += firing->hits[i].probe == probe;
    return count;
}

static const char *describe_hits(Arena *arena, const Firing *firing, size_t count)
{
    if (!count)
        return "did not fire";
    return format(arena, "%zu%s hit%s", count, count == (size_t)firing->limit ? " or more" : "",
                  count == 1 ? "" : "s");
}

static void print_text(Arena *arena, const Inquiry *inquiry)
{
    const ProbeFile *binary = inquiry->files.items;
    const Firing *firing = &inquiry->firing;
    for (const Probe *probe = binary->probes;
         !inquiry->fire && probe && probe < binary->probes + binary->count; probe++)
        printf("%-36s at 0x%-8" PRIx64 "%s  %s\n",
               format(arena, "%s:%s", probe->provider, probe->name), probe->address,
               probe->semaphore ? " semaphore" : "", probe->arguments);
    if (binary->has_dof)
        printf("%s holds DOF, DTrace's own format, which bringup does not read; list it with "
               "`dtrace -l` on its host\n",
               binary->name);
    else if (!binary->count)
        printf("%s has no USDT probes\n", binary->name);
    for (EACH(const Hit, hit, firing->hits, firing->count))
        printf("fired %s:%s(%s)\n", hit->probe->provider, hit->probe->name,
               strings_join(arena, &hit->arguments, ", "));
    for (size_t i = 0; i < firing->watched_count; i++) {
        size_t count = hits_of(firing, firing->watched[i]);
        printf("%s:%s: %s\n", firing->watched[i]->provider, firing->watched[i]->name,
               describe_hits(arena, firing, count));
    }
    if (firing->ending)
        printf("the program ended: %s\n", firing->ending);
    for (EACH(const LostProbe, lost, inquiry->lost.items, inquiry->lost.count))
        printf("%s  %s:%s%s%s\n  why  %s\n  fix  %s\n", lost->absent ? "ABSENT" : "BROKEN",
               lost->provider, lost->name, lost->step ? ", lost at the step: " : "",
               text_or(lost->step, ""), lost->why, lost->fix);
}

static json_t *named(const char *provider, const char *name)
{
    return json_pack("{soso}", "provider", json_text(provider), "name", json_text(name));
}

static void print_json(Arena *arena, const Inquiry *inquiry)
{
    const ProbeFile *binary = inquiry->files.items;
    const Firing *firing = &inquiry->firing;
    json_t *probes = json_array(), *absent = json_array(), *broken = json_array(),
           *fired = json_array(), *entry;
    for (EACH(const Probe, probe, binary->probes, binary->count)) {
        json_array_append_new(probes, entry = named(probe->provider, probe->name));
        json_set_text(entry, "address", format(arena, "0x%" PRIx64, probe->address));
        json_set_text(entry, "semaphore",
                      probe->semaphore ? format(arena, "0x%" PRIx64, probe->semaphore) : NULL);
        json_set_text(entry, "arguments", probe->arguments);
    }
    for (EACH(const LostProbe, lost, inquiry->lost.items, inquiry->lost.count)) {
        json_array_append_new(lost->absent ? absent : broken,
                              entry = named(lost->provider, lost->name));
        json_set_text(entry, "step", lost->step);
        json_set_text(entry, "why", lost->why);
        json_set_text(entry, "fix", lost->fix);
    }
    for (EACH(const Hit, hit, firing->hits, firing->count)) {
        json_array_append_new(fired, entry = named(hit->probe->provider, hit->probe->name));
        json_object_set_new(entry, "arguments", json_texts(&hit->arguments));
    }
    json_t *json = json_pack("{sosososbso}", "probes", probes, "absent", absent, "broken", broken,
                             "dof", binary->has_dof, "fired", fired);
    json_set_text(json, "ending", firing->ending);
    cli_print_json(json);
}

static void watch(Arena *arena, Firing *firing, const Probe *probe)
{
    for (size_t i = 0; i < firing->watched_count; i++)
        if (probe_is(firing->watched[i], probe->provider, probe->name))
            return;
    *APPEND(arena, firing->watched, firing->watched_count) = probe;
}

// A probe that is named in full need not be in the binary: it may be in a library that it loads.
static bool choose_probes(Arena *arena, Inquiry *inquiry, Error *error)
{
    const ProbeFile *binary = inquiry->files.items;
    for (size_t i = 0; i < binary->count && !inquiry->only.count; i++)
        watch(arena, &inquiry->firing, &binary->probes[i]);
    for (size_t i = 0; i < inquiry->only.count; i++) {
        const char *wanted = inquiry->only.items[i], *colon = strchr(wanted, ':');
        Probe *probe = arena_alloc(arena, sizeof *probe);
        probe->provider = colon ? copy_bytes(arena, wanted, (size_t)(colon - wanted)) : NULL;
        probe->name = colon ? colon + 1 : wanted;
        for (size_t j = 0; j < binary->count; j++)
            if (probe_is(&binary->probes[j], probe->provider, probe->name))
                *probe = binary->probes[j];
        if (!probe->provider)
            return fail(error, "%s has no probe '%s'; for one in a library, write PROVIDER:NAME",
                        binary->name, wanted);
        watch(arena, &inquiry->firing, probe);
    }
    return true;
}

static bool fire(Invocation *invocation, Inquiry *inquiry, const char *const *arguments)
{
    Arena *arena = invocation->arena;
    const char *binary = inquiry->files.items->name;
    Launch launch = {.argv.arena = arena, .environment = inquiry->environment};
    if (!strstr(path_name(binary), ".so"))
        strings_add(&launch.argv, path_absolute(arena, binary));
    strings_add_all(&launch.argv, arguments);
    if (!launch.argv.count)
        return fail(&invocation->error,
                    "a library cannot run; give a program that loads it: --fire -- PROGRAM");
    inquiry->firing = (Firing){
        .declared = &inquiry->declared, .limit = (long)inquiry->limit, .seconds = inquiry->seconds};
    if (!choose_probes(arena, inquiry, &invocation->error))
        return false;
    Single single = {0};
    bool good = single_open(invocation, binary, &single);
    if (good)
        good = probes_fire(arena, &single.workspace, &launch, &inquiry->firing, &invocation->error);
    single_close(&single);
    if (good)
        fputs(inquiry->firing.output, stderr);
    return good;
}

static bool inquire(Invocation *invocation, Inquiry *inquiry)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const Strings *operands = &invocation->selection.paths;
    size_t file_count = operands->count - invocation->options.after_dashes;
    if (!file_count)
        return fail(error, "give a program or a library: bringup probes BINARY [OBJECT...]");
    for (size_t i = 0; i < file_count; i++) {
        if (!probe_files_read(arena, operands->items[i], &inquiry->files, error))
            return false;
        if (!i && (inquiry->files.count != 1 || inquiry->files.items->in_archive))
            return fail(error, "%s is an archive; give the program or library first, and then this",
                        operands->items[0]);
    }
    for (size_t i = 0; i < inquiry->providers.count; i++)
        if (!provider_read(arena, inquiry->providers.items[i], &inquiry->declared, error))
            return false;
    ProbeFiles objects = {inquiry->files.items + 1, inquiry->files.count - 1};
    inquiry->lost = probes_lost(arena, inquiry->files.items, &inquiry->declared, &objects);
    if (!inquiry->fire)
        return true;
    return fire(invocation, inquiry, operands->items + file_count);
}

int command_probes(Invocation *invocation)
{
    Inquiry inquiry = {.limit = 20, .seconds = 60};
    const Option table[] = {
        {"--provider", 0, "FILE.d", "name the probes that it declares and that are absent",
         .each = &inquiry.providers},
        {"--json", 0, NULL, "print JSON", .flag = &inquiry.json},
        {"--fire", 0, NULL, "run the program, and show the probes that fire",
         .flag = &inquiry.fire},
        {"--probe", 0, "NAME", "watch only this one: NAME or PROVIDER:NAME", .list = &inquiry.only},
        {"--limit", 0, "N", "hits shown for each probe (default: 20)", .number = &inquiry.limit,
         .whole = true},
        {"--env", 'e', "NAME=VALUE", "set a variable for the program",
         .each = &inquiry.environment},
        {"--timeout", 0, "S", "kill the program after this long (default: 60)",
         .number = &inquiry.seconds},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    if (!inquire(invocation, &inquiry))
        return cli_fail(&invocation->error, EXIT_USAGE);
    if (inquiry.json)
        print_json(invocation->arena, &inquiry);
    else
        print_text(invocation->arena, &inquiry);
    return inquiry.lost.count ? EXIT_UNEXPECTED : 0;
}
