#include "sim/cosim/operators/check.h"

#include <inttypes.h>

#include "sim/cli/interrupt.h"
#include "sim/cosim/model_cache.h"
#include "sim/cosim/operators/bench.h"
#include "sim/util/text.h"

enum { HISTORY = MOST_OPERATOR_CYCLES + 1, CYCLES_OF_ONE_PACE = 64 };

typedef struct {
    bool enabled;
    operands lanes[FLOAT_OPERATORS][OPERATOR_LANES];
} cycle_operands;

typedef struct {
    uint64_t checked;
    operands last[OPERATOR_LANES]; /* whose results y_o must hold */
} operator_progress;

typedef struct {
    const operator_check *check;
    verilated_model *model;
    dice dice;
    uint64_t cycle, sent;
    cycle_operands history[HISTORY];
    operator_progress progress[FLOAT_OPERATORS];
} run;

/* Spells at full rate alternate with spells that have bubbles. */
static bool roll_enable(run *r)
{
    return r->sent < r->check->sets && (r->cycle / CYCLES_OF_ONE_PACE % 2 || one_in(&r->dice, 2));
}

/* In a bubble the inputs change too, and must be ignored. */
static void drive(run *r)
{
    operator_inputs *in = (operator_inputs *)verilated_model_inputs(r->model);
    cycle_operands *now = &r->history[r->cycle % HISTORY];
    in->enable = now->enabled = roll_enable(r);
    for (int k = 0; k < FLOAT_OPERATORS; k++)
        for (unsigned i = 0; i < OPERATOR_LANES; i++) {
            const uint64_t index = now->enabled ? r->sent + i : UINT64_MAX;
            const operands x = roll_operands(&float_operators[k], &r->dice, index);
            now->lanes[k][i] = x;
            in->lanes[k][i].a_low = (uint32_t)x.a;
            in->lanes[k][i].a_high = (uint32_t)(x.a >> 32);
            in->lanes[k][i].b = x.b;
        }
    r->sent += now->enabled ? OPERATOR_LANES : 0;
}

static char *operator_name(const float_operator *op)
{
    return op->parameters ? g_strdup_printf("%s #(%s)", op->module, op->parameters)
                          : g_strdup(op->module);
}

static void append_value(GString *text, const char *label, int64_t value, bool is_integer)
{
    if (is_integer)
        g_string_append_printf(text, "%s %" PRId64, label, value);
    else
        g_string_append_printf(text, "%s 0x%08" PRIX32 " (%.9g)", label, (uint32_t)value,
                               float_from_bits(value));
}

static char *describe_mismatch(const float_operator *op, int lane, operands x, uint32_t y,
                               bool is_due)
{
    g_autofree char *name = operator_name(op);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s in lane %d:", name,
                    is_due ? "differs from the host" : "does not hold its result", lane);
    append_value(text, " a =", x.a, op->operation == TO_FLOAT);
    if (takes_two(op))
        append_value(text, ", b =", x.b, false);
    append_value(text, "; host", (int32_t)host_result(op, x), op->operation == TO_INTEGER);
    append_value(text, ", RTL", (int32_t)y, op->operation == TO_INTEGER);
    return g_string_free(text, false);
}

static char *compare(run *r, int k)
{
    const operator_outputs *out = (const operator_outputs *)verilated_model_outputs(r->model);
    const cycle_operands *then = &r->history[(r->cycle - out->cycles[k]) % HISTORY];
    operator_progress *progress = &r->progress[k];
    if (then->enabled) {
        memcpy(progress->last, then->lanes[k], sizeof progress->last);
        progress->checked += OPERATOR_LANES;
    }
    for (int i = 0; progress->checked && i < OPERATOR_LANES; i++)
        if (out->y[k][i] != host_result(&float_operators[k], progress->last[i]))
            return describe_mismatch(&float_operators[k], i, progress->last[i], out->y[k][i],
                                     then->enabled);
    return NULL;
}

static char *first_failure(run *r)
{
    for (int draining = 0; draining < HISTORY && !is_interrupted(); r->cycle++) {
        drive(r);
        const char *stop = verilated_model_step(r->model);
        if (stop)
            return model_message(r->check->rtl_folder, stop);
        for (int k = 0; k < FLOAT_OPERATORS; k++) {
            char *mismatch = compare(r, k);
            if (mismatch)
                return mismatch;
        }
        draining += r->sent >= r->check->sets;
    }
    return NULL;
}

static void print_table(FILE *out, const run *r)
{
    const operator_outputs *bench = (const operator_outputs *)verilated_model_outputs(r->model);
    fprintf(out, "%-42s %6s %14s\n", "Operator", "Cycles", "Operand sets");
    for (int k = 0; k < FLOAT_OPERATORS; k++) {
        g_autofree char *name = operator_name(&float_operators[k]);
        fprintf(out, "%-42s %6" PRIu32 " %14s\n", name, bench->cycles[k],
                grouped(r->progress[k].checked).text);
    }
    fprintf(out, "Every result equals the host's (seed %" PRIu64 ").\n", r->check->seed);
}

bool check_operators(const operator_check *check, FILE *out, char **failure, GError **error)
{
    g_autofree char *bench = operator_bench_text();
    const model_recipe recipe = {
        .rtl_folder = check->rtl_folder, .bench = bench, .title = "the float operators"};
    g_autofree char *library = model_cache_get(&recipe, error);
    g_autoptr(verilated_model) model =
        library ? verilated_model_start(library, (power_on){.seed = POWER_ON_RANDOM}, error) : NULL;
    if (!model)
        return false;
    run r = {.check = check, .model = model, .dice = {check->seed}};
    *failure = first_failure(&r);
    if (*failure)
        return true;
    if (is_interrupted())
        return input_error(error, NULL, 0, "interrupted after %s sets of operands",
                           grouped(r.sent).text);
    print_table(out, &r);
    return true;
}
