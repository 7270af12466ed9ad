/* Which targets a program has device code for. */
#pragma once

#include "base/list.h"

/* The targets (sm_90, gfx90a) whose machine code in `data` holds the name `kernel`. Reads NVIDIA's uncompressed fat
 * binaries and clang's offload bundles. The name matters: nvcc's link step adds code of its own for each target. */
GPtrArray *device_code_targets(const uint8_t *data, size_t size, const char *kernel);
/* The first such target's ELF image, or NULL. */
GBytes *device_code_image(const uint8_t *data, size_t size, const char *kernel);
