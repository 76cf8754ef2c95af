/* NVTX 3 has the same calls, and needs no library. */
#include <nvtx3/nvToolsExt.h>
