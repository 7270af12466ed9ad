/* Running out of memory. GLib treats that as fatal, and Jansson is made to allocate through it. */
#pragma once

/* From now on it ends the program with a message and `status`, rather than with a trap. As after a kill, the next run
 * clears away partial output. */
void memory_exhaustion_exits(int status);
