// Preloaded into a guest that the plugin watches. qemu tells no plugin what SVE copies.
#include "copy.h"
