/* The last run's counts, by their names in stats.json. */
#include "pipeline/activity.h"
#include "pipeline/inspect.h"
#include "sim/api/model.h"

typedef struct {
    const char *wanted;
    int64_t value; /* -1 until it is found */
    GStrvBuilder *names;
} search;

static void offer(search *s, uint64_t value, const char *group, const char *unit, const char *name)
{
    g_autofree char *whole = g_strjoin(".", group, unit, name, NULL);
    g_strv_builder_add(s->names, whole);
    if (g_str_equal(whole, s->wanted))
        s->value = (int64_t)value;
}

static void offer_units(search *s, const gpu_clock *clock)
{
    for (uint32_t u = 0; u < clock->unit_count; u++) {
        const clock_unit *unit = &clock->units[u];
        const activity spent = unit_activity(clock, u);
        offer(s, spent.busy, "units", unit->name, "busy");
        offer(s, spent.stalled, "units", unit->name, "stalled");
        offer(s, spent.starved, "units", unit->name, "starved");
        for (size_t i = 0; i < unit->type->counter_count; i++)
            offer(s, unit->counters[i], "units", unit->name, unit->type->counters[i].name);
    }
}

static void offer_frames(search *s, const player *p)
{
    const work_statistics totals = gpu_totals(p->gpu);
#define OFFER(name, meaning) offer(s, totals.pipeline.name, "pipeline", #name, NULL);
    PIPELINE_COUNTERS(OFFER)
    offer(s, p->picture.width, "width", NULL, NULL);
    offer(s, p->picture.height, "height", NULL, NULL);
}

int64_t rastrum_count(rastrum *model, const char *name)
{
    REQUIRE_GIVEN(model, name);
    if (!model->last_run)
        return refuse(model, "nothing has run yet");
    call c = call_begin(model);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    search s = {name, -1, builder};
    offer(&s, model->last_run->clock->now, "cycles", NULL, NULL);
    offer_units(&s, model->last_run->clock);
    if (model->player.gpu && model->last_run == gpu_board(model->player.gpu))
        offer_frames(&s, &model->player);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    if (s.value < 0)
        unknown_word_error(&c.error, NULL, 0, "count", name, (const char *const *)names);
    return call_end(&c, s.value);
}
