/* A model for each test, besides the command line's folder. */
#pragma once

#include "sim/api/rastrum.h"
#include "tests/cli/harness.h"

#define API_SUITE(name) TestSuite(name, .init = enter_api, .fini = scratch_leave, .timeout = 300)

extern rastrum *model;

/* Also sets $EXAMPLES, and lets pkg-config find the build. */
void enter_api(void);

/* The call must not fail. Gives its result. */
#define OK(call) succeeded(call, #call)
int64_t succeeded(int64_t result, const char *call);

void expect_refusal(int64_t result, const char *text);

/* The lines of a vector file, without its comment. */
char **vector_lines(const char *path);
