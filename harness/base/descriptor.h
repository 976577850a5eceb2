// Opening, closing and passing file descriptors.
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include "base/error.h"

bool open_pipe(int ends[2], Error *error); // both ends close on exec
void close_descriptor(int *descriptor);    // and sets it to -1; does nothing if it is -1

// Over a UNIX socket. The one received closes on exec, and is -1 if none came.
bool descriptor_send(int socket, int descriptor);
int descriptor_receive(int socket);

#endif
