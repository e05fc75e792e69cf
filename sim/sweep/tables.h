/* results.csv and sweep.json. */
#pragma once

#include "sim/sweep/sweep.h"

/* `members` are those of sweep.json beside its format and points: "keys" at least. */
bool save_tables(const sweep *s, json_t *members, GError **error);

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *json_any_text(const char *text);
