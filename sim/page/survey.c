#include "sim/page/survey.h"

#include "pipeline/kernel/clock.h"
#include "sim/page/heat.h"
#include "sim/page/samples.h"
#include "sim/util/text.h"

enum { MOST_CYCLES_WATCHED_WHOLE = 10000000 };

struct survey {
    probe probe;
    player *player;
    gpu_clock *clock;
    const saved_run *run;
    uint32_t frame;
    bool watches_all;
    cycle frame_start;
    samples *of_run, *of_frame;
    heat *heat;
    picture *picture; /* may be NULL */
};

static void observe(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    survey *s = context;
    if (s->watches_all)
        samples_offer(s->of_run, now + 1);
    if (s->of_frame)
        samples_offer(s->of_frame, now + 1);
}

static uint64_t cycles_of(const survey *s, uint32_t frame)
{
    return saved_frame(s->run, frame)->counters[SAVED_CYCLES];
}

static void begin_frame(survey *s, uint32_t frame)
{
    s->frame_start = s->clock->now;
    if (frame != s->frame)
        return;
    s->of_frame = samples_new(s->player->gpu, cycles_of(s, frame));
    s->heat = heat_start(s->player->gpu);
    if (!s->watches_all)
        clock_add_probe(s->clock, &s->probe);
}

static void end_chosen_frame(survey *s)
{
    const frame_picture *shown = &s->player->picture;
    if (!s->watches_all)
        clock_remove_probe(s->clock, &s->probe);
    heat_finish(s->heat, shown);
    if (!shown->width)
        return;
    s->picture = picture_new(shown->width, shown->height);
    player_fetch_picture(s->player, s->picture->pixels);
}

static bool take_command(void *context, const command *c, GError **error)
{
    survey *s = context;
    if (c->kind != COMMAND_END_FRAME)
        return true;
    const uint32_t frame = s->player->frame;
    const cycle cycles = s->clock->now - s->frame_start;
    if (cycles != cycles_of(s, frame))
        return input_error(error, NULL, 0, "frame %u takes %s cycles, where the run took %s", frame,
                           grouped(cycles).text, grouped(cycles_of(s, frame)).text);
    samples_offer(s->of_run, s->clock->now);
    if (frame == s->frame)
        end_chosen_frame(s);
    begin_frame(s, frame + 1);
    return true;
}

survey *survey_start(player *p, const saved_run *run, uint32_t frame)
{
    survey *s = g_new(survey, 1);
    *s = (survey){.probe = {.observe = observe, .context = s},
                  .player = p,
                  .clock = gpu_get_clock(p->gpu),
                  .run = run,
                  .frame = frame};
    uint64_t cycles = 0;
    for (uint32_t i = 0; i < run->finished_frames; i++)
        cycles += cycles_of(s, run->first_frame + i);
    s->of_run = samples_new(p->gpu, cycles);
    s->watches_all = cycles <= MOST_CYCLES_WATCHED_WHOLE;
    if (s->watches_all)
        clock_add_probe(s->clock, &s->probe);
    p->tap = (command_tap){take_command, s};
    begin_frame(s, run->first_frame);
    return s;
}

void survey_free(survey *s)
{
    clock_remove_probe(s->clock, &s->probe);
    samples_free(s->of_run);
    samples_free(s->of_frame);
    g_clear_pointer(&s->heat, heat_free);
    picture_free(s->picture);
    g_free(s);
}

void survey_put(const survey *s, page *p)
{
    json_writer *w = page_data(p);
    json_open(w, "replay", '{');
    if (s->picture)
        page_put_picture(p, "picture", s->picture);
    if (s->run->finished_frames > 1)
        samples_put(s->of_run, w, "whole_run");
    samples_put(s->of_frame, w, "chosen_frame");
    heat_put(s->heat, p, "targets");
    json_close(w, '}');
}
