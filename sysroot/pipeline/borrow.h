/* The host toolchain of this machine, for a tree that was packed without one. */
#pragma once

#include "sandbox/sandbox.h"

borrow_fn borrow_host;
