/* Each @name@ in a recipe must be one that its key fills in. Private to this directory. */
#pragma once

#include "recipe/recipe.h"

void references_check(const struct reader *reader, const Recipe *recipe);
