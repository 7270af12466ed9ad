/* Which of a tree's directories may go on the LD_LIBRARY_PATH of this machine. */
#pragma once

#include "base/warnings.h"
#include "manifest/manifest.h"

/* Those in which a program of the machine would find no library but a GPU vendor's, or one that the machine lacks. */
GPtrArray *library_path_here(const Manifest *manifest, Warnings *warnings, struct error *err);
