/* What a report learns by replaying a run under probes. The probes watch one frame, and the others
 * only if the run is short, so a replay takes little longer than its run. */
#pragma once

#include "sim/diff/saved_run.h"
#include "sim/input/player.h"
#include "sim/page/page.h"

typedef struct survey survey;

/* `frame` is one that the run finished. The player must stand before the run's first frame, and
 * outlive the survey, whose tap it gets. That stops it at a frame with other cycles than the run's.
 */
survey *survey_start(player *p, const saved_run *run, uint32_t frame);
void survey_free(survey *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(survey, survey_free)

/* Once every finished frame has been played. */
void survey_put(const survey *s, page *p);
