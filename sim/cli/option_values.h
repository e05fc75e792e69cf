/* What each option's value means, and where it goes. */
#pragma once

#include "sim/cli/options.h"

/* Each --set is only added to `settings`, since it counts after every -c. */
bool set_option(options *given, argument option, GPtrArray *settings, GError **error);
