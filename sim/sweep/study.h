/* What a sweep was asked to do, by its command line and its study file. */
#pragma once

#include "sim/cli/options.h"
#include "sim/sweep/space.h"

enum {
    OPTION_JOBS = 'j',
    OPTION_VARY = 2048,
    OPTION_WITH,
    OPTION_SAMPLE,
    OPTION_SKIP_IMPOSSIBLE,
    OPTION_WHAT_WOULD_HELP,
    OPTION_STUDY,
    OPTION_IMAGES,
    OPTION_SLURM,
    OPTION_SBATCH,
    OPTION_TASKS,
    OPTION_SLURM_TASK,
};

/* The counts are 0 unless given. */
typedef struct {
    GPtrArray *inputs;   /* paths; a NULL one is the built-in scene */
    GPtrArray *axes;     /* axis */
    options base;        /* what the points share, before any --set */
    GPtrArray *settings; /* of --set */
    uint64_t sample, jobs, tasks;
    bool skip_impossible, what_would_help, slurm;
    GPtrArray *sbatch_options;
    const char *job_folder; /* in a task of a Slurm job, else NULL */
    GStringChunk *strings;
} study;

/* The command line adds to a study file's lists, and overrides its other keys. */
study *study_read(const GArray *arguments, GError **error);
void study_free(study *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(study, study_free)

/* Takes one option or input. The value must last as long as the study. */
bool study_take(study *s, argument taken, GError **error);
axis *study_add_axis(study *s, const char *key, bool follows);

/* study_file.c */
bool study_take_file(study *s, const char *path, GError **error);
