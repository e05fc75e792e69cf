/* Included before Verilator's runtime, whose own versions of these print and end the process. */
#pragma once

#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_FATAL
#define VL_PRINTF bridge_printf

int bridge_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
