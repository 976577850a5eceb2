// Putting this machine's files on a remote host.
#ifndef ROUTE_UPLOAD_H
#define ROUTE_UPLOAD_H

#include "route/channel.h"
#include "route/manifest.h"

// Sends one file or folder (without its contents) to the path `remote`. A link to a file is sent
// as that file. Does nothing for what cannot be read.
void upload_entry(Channel *channel, const char *local, const char *remote);

// Sends a link, to be read on the host as `target`.
void upload_link(Channel *channel, const char *target, const char *remote);

// Makes the folder `remote` like the tree, by sending only what differs and removing the rest.
bool upload_tree(Channel *channel, const Manifest *tree, const char *remote, Error *error);

#endif
