/* Loading a Verilated model's library, and calling into it under a watchdog. */
#pragma once

#include <glib.h>
#include <signal.h>

#include "rtl_model/bridge/bridge.h"

/* Its BRIDGE_TABLE. */
const void *model_library_table(const char *library, GError **error);

/* The watchdog runs while there have been more starts than stops. */
void watchdog_start(void);
void watchdog_stop(void);

extern const char watchdog_complaint[];

/* Returns what the function returns, or else the complaint. */
const char *watchdog_call(const char *(*function)(bridge_model *), bridge_model *m);
const char *watchdog_run(const char *(*function)(void *), void *context);

extern volatile sig_atomic_t watchdog_ticks;

/* For a function that makes many evaluations, to call between them. */
static inline void watchdog_feed(void)
{
    watchdog_ticks = 0;
}
