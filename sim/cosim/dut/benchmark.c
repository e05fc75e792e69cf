#include "sim/cosim/dut/benchmark.h"

#include "rtl_model/model_library.h"
#include "sim/cosim/c_model.h"
#include "sim/util/text.h"

/* Each side is timed this often, in turns, and its least time counts. */
enum { ROUNDS = 3, CYCLES_PER_REPLAY = 1 << 14 };

typedef struct {
    uint64_t cycle;
    uint8_t *at;
    uint8_t value;
} input_change;

/* A second instance, which is given the first one's inputs and whose outputs nobody reads. */
typedef struct {
    dut_instance instance;
    dut_pin clock;
    GByteArray *inputs; /* as last seen */
    GArray *changes;
    const bool *is_driven; /* by port, for those whose direction is unknown */
    uint64_t now;
    double seconds;
} follower;

static void catch_up(follower *f, uint64_t until)
{
    g_array_append_vals(f->changes, &(input_change){.cycle = NEVER}, 1);
    const input_change *change = (const input_change *)f->changes->data;
    const dut_instance *i = &f->instance;
    const double start = cpu_seconds();
    for (uint64_t now = f->now; now < until; now++) {
        for (; change->cycle == now; change++)
            *change->at = change->value;
        pin_write(&f->clock, false);
        i->bridge->settle(i->model, now);
        pin_write(&f->clock, true);
        i->bridge->settle(i->model, now);
        watchdog_feed();
    }
    f->seconds += cpu_seconds() - start;
    f->now = until;
    g_array_set_size(f->changes, 0);
}

static void note_inputs(void *context, dut_play *p, bool clock)
{
    follower *f = context;
    const GArray *ports = p->plan.design->ports;
    if (clock && p->now % CYCLES_PER_REPLAY == 0)
        catch_up(f, p->now);
    for (guint port = 0, seen = 0; !clock && port < ports->len; port++) {
        const uint8_t *bytes = p->instance.addresses[port];
        const bool is_input =
            dut_port_at(ports, port)->direction == PORT_INPUT || f->is_driven[port];
        for (uint32_t b = 0; is_input && b < dut_port_bytes(dut_port_at(ports, port));
             b++, seen++) {
            const bool is_first = seen == f->inputs->len;
            if (is_first)
                g_byte_array_append(f->inputs, &bytes[b], 1);
            else if (f->inputs->data[seen] == bytes[b])
                continue;
            f->inputs->data[seen] = bytes[b];
            const input_change change = {p->now, (uint8_t *)f->instance.addresses[port] + b,
                                         bytes[b]};
            g_array_append_val(f->changes, change);
        }
    }
}

static double seconds_alone(dut_plan plan)
{
    g_autoptr(GByteArray) inputs = g_byte_array_new();
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(input_change));
    g_autofree bool *is_driven = g_new0(bool, plan.design->ports->len);
    for (uint32_t i = 0; i < plan.map->input.field_count; i++)
        is_driven[plan.map->input.fields[i].wire.port] = true;
    follower f = {.inputs = inputs, .changes = changes, .is_driven = is_driven};
    dut_instance_start(&f.instance, plan.design, plan.map, plan.power_on);
    f.clock = dut_instance_pin(&f.instance, plan.map->clock);
    f.instance.bridge->check_assertions(f.instance.model, false);
    dut_instance_power_on(&f.instance);
    plan.observer = (dut_observer){.half_cycle = note_inputs, .context = &f};
    g_autoptr(dut_play) p = dut_play_run(&plan);
    catch_up(&f, p->now);
    dut_instance_stop(&f.instance);
    return f.seconds;
}

void dut_print_benchmark(dut_plan plan, FILE *out)
{
    double alone = INFINITY, checked = INFINITY, cycles = 0;
    plan.power_on.quiet = true;
    plan.observer = (dut_observer){0};
    for (int round = 0; round < ROUNDS; round++) {
        const double start = cpu_seconds();
        g_autoptr(dut_play) p = dut_play_run(&plan);
        checked = fmin(checked, cpu_seconds() - start);
        cycles = (double)p->now;
        alone = fmin(alone, seconds_alone(plan));
    }
    fprintf(out, "\n%-34s %19s\n", "In CPU time", "cycles a second");
    fprintf(out, "  %-32s %19s\n", "The design alone", grouped((uint64_t)(cycles / alone)).text);
    fprintf(out, "  %-32s %19s\n", "Checked", grouped((uint64_t)(cycles / checked)).text);
    fprintf(out, "Checking takes %.2f times as long as the design alone.\n", checked / alone);
}
