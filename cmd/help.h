#pragma once

#include "command.h"

/* The help of one command, or for NULL the list of them. */
void help_show(const struct call *call, const struct subcommand *command);
