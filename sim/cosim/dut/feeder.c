#include "sim/cosim/dut/feeder.h"

/* A busy that has not risen by now, or a done that has not fallen, means nothing to draw. */
enum { ANSWER_CYCLES = 16 };

void feeder_init(feeder *f, dut_instance *i, const dut_map *map, scoreboard *score)
{
    const dut_input *in = &map->input;
    *f = (feeder){.input = in,
                  .score = score,
                  .strobe = dut_instance_pin(i, in->strobe),
                  .ready = dut_instance_pin(i, in->ready),
                  .busy = dut_instance_pin(i, in->busy),
                  .done = dut_instance_condition(i, &in->done),
                  .phase = FEED_FINISHED};
    for (uint32_t field = 0; field < in->field_count; field++)
        f->fields[field] = dut_instance_pin(i, in->fields[field].wire);
    pin_write(&f->strobe, false);
}

static void wait_for_next(feeder *f)
{
    const bool is_last = f->taken == f->score->count;
    f->phase = is_last ? FEED_FINISHED : FEED_WAITING;
    f->beat = 0;
    f->pause = is_last ? 0 : f->input->gap + f->score->accounts[f->taken].triangle.pause;
}

void feeder_begin_burst(feeder *f)
{
    f->taken = 0;
    f->unfinished = 0;
    f->is_asleep = f->has_drained = false;
    wait_for_next(f);
}

static void offer(feeder *f)
{
    const dut_input *in = f->input;
    const dut_fields *fields = &f->score->accounts[f->taken].fields;
    for (uint32_t i = 0; i < in->field_count; i++) {
        const input_field *field = &in->fields[i];
        pin_write(&f->fields[i],
                  fields->bits[field->kind][field->index == EACH_BEAT ? f->beat : field->index]);
    }
    pin_write(&f->strobe, !in->is_start || !f->beat);
    f->score->offered = f->taken + 1;
    f->phase = FEED_OFFERING;
    if (!f->beat)
        f->has_been_busy = f->has_been_undone = f->has_ended = false;
}

static void withdraw(feeder *f)
{
    pin_write(&f->strobe, false);
    for (uint32_t i = 0; !f->input->hold && i < f->input->field_count; i++)
        pin_write(&f->fields[i], roll(&f->junk));
}

static bool takes_turns(const dut_input *in)
{
    return in->hold || (!in->ready.width && (in->done.count || in->busy.width));
}

static bool is_at_work(const feeder *f)
{
    return f->input->busy.width ? f->seen.busy : !f->seen.ready;
}

static bool has_finished(feeder *f)
{
    f->has_been_busy |= is_at_work(f);
    const bool is_late = ++f->cycles_at_work > ANSWER_CYCLES;
    f->is_asleep = is_late;
    if (f->input->done.count)
        return f->has_ended || (is_late && !f->has_been_undone && !f->seen.busy);
    return !is_at_work(f) && (f->has_been_busy || is_late);
}

static void after_beat(feeder *f)
{
    const dut_input *in = f->input;
    f->progress++;
    withdraw(f);
    if (++f->beat < in->beats) {
        f->phase = FEED_WAITING;
        f->pause = in->ready.width ? f->score->accounts[f->taken].triangle.pause : 0;
        return;
    }
    f->taken++;
    f->cycles_at_work = 0;
    f->has_been_busy = in->hold_start;
    f->unfinished += !takes_turns(in);
    if (takes_turns(in) && !f->has_ended)
        f->phase = FEED_WORKING;
    else
        wait_for_next(f);
}

void feeder_advance(feeder *f)
{
    const dut_input *in = f->input;
    f->has_been_undone |= !f->seen.done;
    f->has_ended |= f->seen.done && !f->was_done;
    f->unfinished -= f->seen.done;
    f->is_ready_unasked |= f->seen.ready && f->phase != FEED_OFFERING;
    f->is_asleep = f->phase == FEED_FINISHED;
    if (f->phase == FEED_FINISHED && !f->has_drained && feeder_is_idle(f)) {
        f->has_drained = true;
        f->progress += !takes_turns(in);
    }

    if (f->phase == FEED_OFFERING) {
        f->is_asleep = in->hold_start ? !f->seen.busy : in->ready.width && !f->seen.ready;
        if (!f->is_asleep)
            after_beat(f);
    } else if (f->phase == FEED_WORKING && has_finished(f)) {
        f->progress++;
        f->is_asleep = false;
        wait_for_next(f);
    }
    if (f->phase != FEED_WAITING)
        return;
    if (f->pause) {
        f->pause--;
        f->progress++;
    } else if (f->beat || !takes_turns(in) || !f->seen.busy) {
        offer(f);
    }
}

bool feeder_hears_end(const feeder *f)
{
    return f->input->done.count || f->input->busy.width;
}

bool feeder_is_idle(const feeder *f)
{
    if (f->phase != FEED_FINISHED)
        return false;
    if (!feeder_hears_end(f))
        return f->seen.ready || !f->is_ready_unasked;
    return !f->seen.busy && (!f->input->done.count || f->unfinished <= 0);
}

dut_wire feeder_awaited(const feeder *f, bool *level)
{
    const dut_input *in = f->input;
    dut_wire wire = in->ready;
    *level = true;
    if (f->phase == FEED_OFFERING) {
        wire = in->hold_start ? in->busy : in->ready;
    } else if (f->seen.busy) {
        wire = in->busy;
        *level = false;
    } else if (in->done.count) {
        wire = in->done.terms[in->done.count - 1];
    }
    *level ^= wire.inverted;
    return wire;
}
