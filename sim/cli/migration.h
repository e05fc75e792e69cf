/* Parameters that stored configs name, and the ones that have taken their places. */
#pragma once

#include "sim/util/yaml.h"

/* If the node sets such a parameter, makes it set the successor, and says so on stderr. Its new
 * strings last for good. Fails if the value was never valid. */
bool migrate_parameter(yaml_node *node, GError **error);
