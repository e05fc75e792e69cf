/* Each test has its own copy of the examples and of tests/dut/designs. Builds are shared, since
 * they are kept by their contents, and faults are chosen by ports that the maps tie. */
#pragma once

#include "tests/cosim/faults.h"

#define DUT_SUITE(name) \
    TestSuite(name, .init = enter_dut_scratch, .fini = scratch_leave, .timeout = 300)

void enter_dut_scratch(void);

const char *text_of(const char *path);

/* Replaces each text of a pair, which must be there, by the other. */
#define edit(path, ...) edit_with(path, (const char *const[]){__VA_ARGS__, NULL})
void edit_with(const char *path, const char *const *pairs);

void append_to(const char *path, const char *text);

/* Runs cosim --dut with these arguments, asserts the status, and returns stdout and stderr. */
const char *dut(int status, const char *arguments);
