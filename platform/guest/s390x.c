// Preloaded into a guest that the plugin watches. qemu tells no plugin what `mvc` copies.
#include "copy.h"
