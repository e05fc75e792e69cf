#include "pipeline/shader/turn.h"

/* Keeps a turn's end within the clock's wheel. */
enum { LONGEST_TURN_CYCLES = 256 };

typedef struct {
    register_id target;
    uint32_t lands_at;
} result;

static bool touches_spilled(const core_timing *timing, const issue_info *info)
{
    bool touches = info->writes >= timing->first_spilled;
    for (int i = 0; i < 4; i++)
        touches |= info->reads[i] >= timing->first_spilled;
    return touches;
}

static bool needs_result_in_flight(const issue_info *info, const result *results, uint32_t count,
                                   uint32_t time)
{
    for (const result *r = results; r < results + count; r++)
        for (int i = 0; r->lands_at > time && i < 4; i++)
            if (info->reads[i] == r->target)
                return true;
    return false;
}

turn turn_plan(const core_timing *timing, const issue_info *issue, uint32_t first, uint32_t last)
{
    result results[LONGEST_TURN_CYCLES];
    const bool spills = touches_spilled(timing, &issue[first]);
    uint32_t count = 0;
    uint32_t time = 0;
    uint32_t ready = 0;
    const issue_info *next = &issue[first];
    do {
        const pipe_timing pipe = timing->pipes[next->pipe];
        results[count++] = (result){next->writes, time + pipe.result};
        if (next->writes != SINK_REGISTER && time + pipe.result > ready)
            ready = time + pipe.result;
        time += pipe.issue;
    } while (++next <= &issue[last] && time < LONGEST_TURN_CYCLES && !spills &&
             !touches_spilled(timing, next) && !needs_result_in_flight(next, results, count, time));
    return (turn){count, time, ready > time ? ready : time, spills};
}
