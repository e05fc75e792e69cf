/* A Slurm job's folder, through which a sweep and its tasks speak.
 *
 * N.points   task N's points: a line each, of the id, the input and the options, all URI-escaped
 * N.log      what task N printed
 * ID.error   why a point failed
 * job.sh     the script, which names no input and no value */
#pragma once

#include "sim/sweep/sweep.h"

/* Deals the points out to the tasks. Returns the new folder, as an absolute path. */
char *job_write(const sweep *s, const GPtrArray *points, uint32_t tasks, GError **error);

/* NULL unless a task has recorded one. The caller frees it. */
char *job_read_error(const char *job, const point *p);

/* Runs the points of the task that SLURM_ARRAY_TASK_ID names. */
bool job_run_task(sweep *s, const char *job, GError **error);
