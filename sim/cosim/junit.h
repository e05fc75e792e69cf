/* A check's verdict as JUnit XML, for CI. */
#pragma once

#include "sim/report/staged_file.h"

typedef enum {
    JUNIT_PASSED,
    JUNIT_FAILED,
    JUNIT_ERROR /* it could not be checked */
} junit_verdict;

/* The texts may hold any bytes. */
typedef struct {
    const char *class_name, *name;
    junit_verdict verdict;
    const char *message; /* unless it passed */
    const char *report;
    double seconds;
} junit_case;

bool junit_write(staged_file *file, const junit_case *result, GError **error);
