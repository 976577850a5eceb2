// A process's memory map, in the lines that Linux's /proc/PID/maps has.
#ifndef TRACER_MAP_H
#define TRACER_MAP_H

#include <stdio.h>

// For Tracee.write_map.
void map_write(void *tracee, FILE *to);

#endif
