#include "sim/cosim/failure_text.h"

#include <inttypes.h>

#include "sim/cosim/model_cache.h"
#include "sim/util/text.h"

#define ROW "  %-7s "

enum { MOST_DIFFERENCES_TOLD = 10 };

static const packed_number *number_of(const bench *b, const difference *d)
{
    return &b->links[d->link].layout->numbers[d->number];
}

/* "valid", "ready", or a field. */
static const char *differing_signal(const bench *b, const difference *d)
{
    return d->wire == WIRE_VALID   ? "valid"
           : d->wire == WIRE_READY ? "ready"
                                   : number_of(b, d)->name;
}

/* The unit that drives the wire. */
static const char *unit_to_blame(const bench *b, const difference *d)
{
    const bench_link *link = &b->links[d->link];
    const char *driver = d->wire == WIRE_READY ? link->consumer : link->producer;
    return driver ? driver : b->top;
}

static void append_value(GString *text, const bench *b, const difference *d, uint64_t value)
{
    const packed_number *n = d->wire == WIRE_DATA ? number_of(b, d) : NULL;
    if (n && n->kind == FORMAT_FLOAT) {
        float real;
        memcpy(&real, &(uint32_t){(uint32_t)value}, sizeof real);
        g_string_append_printf(text, "%.9g", real);
    } else if (n && n->kind == FORMAT_SIGNED) {
        g_string_append_printf(text, "%" PRId64,
                               (int64_t)(value << (64 - n->bits)) >> (64 - n->bits));
    } else {
        g_string_append_printf(text, "%" PRIu64, value);
    }
    if (n && n->bits > 3)
        g_string_append_printf(text, " (0x%0*" PRIx64 ")", (int)divide_up(n->bits, 4), value);
}

static void append_values(GString *text, const bench *b, const difference *d)
{
    g_string_append_printf(text, "%s: C ", differing_signal(b, d));
    append_value(text, b, d, d->c);
    g_string_append(text, ", RTL ");
    append_value(text, b, d, d->rtl);
}

static bool wire_is_high(const cycle_wires *wires, const difference *d)
{
    return (d->wire == WIRE_VALID ? wires->valid : wires->ready) >> d->link & 1;
}

/* The cycles after a missing valid or ready tell a delay from a hang. */
static void append_meaning(GString *text, const lockstep *l, const difference *d)
{
    const char *wire = d->wire == WIRE_VALID ? "valid" : "ready";
    g_string_append_printf(text, ROW, "Meaning");
    if (d->rtl) {
        g_string_append(text, d->wire == WIRE_VALID
                                  ? "the RTL offers a token early, or one too many\n"
                                  : "the RTL is ready while the C model is busy or has no room\n");
        return;
    }
    const cycle at = lockstep_failed(l)->at;
    cycle later = 1;
    for (; at + later < lockstep_cycles(l); later++) {
        const cycle_wires *wires = lockstep_wires(l, SIDE_RTL, at + later);
        if (!wires)
            break;
        if (wire_is_high(wires, d)) {
            g_string_append_printf(text,
                                   "the RTL is late: its %s rises %" PRIu64 " cycle%s later\n",
                                   wire, later, plural(later));
            return;
        }
    }
    g_string_append_printf(text, "the RTL does not answer: it hangs, %s",
                           d->wire == WIRE_VALID ? "has lost a token, or is late" : "or is late");
    g_string_append_printf(text, "; its %s stays low for the %" PRIu64 " cycle%s seen\n", wire,
                           later, plural(later));
}

static void append_link(GString *text, const bench_link *link)
{
    g_string_append_printf(text, ROW "%s", "Link", link->name);
    if (link->producer && link->consumer && !link->stage)
        g_string_append_printf(text, ", which is %s.in", link->consumer);
    g_string_append_c(text, '\n');
}

static void append_mismatch(GString *text, const bench *b, const lockstep *l)
{
    const lockstep_failure *failure = lockstep_failed(l);
    const difference *found = (const difference *)failure->differences->data;
    const guint count = failure->differences->len;
    g_string_append_printf(text, ROW "%s\n", "Unit", unit_to_blame(b, found));
    append_link(text, &b->links[found->link]);
    if (failure->owner) {
        g_autofree char *owner = printable_text(failure->owner, false);
        g_string_append_printf(text, ROW "%s\n", "Token", owner);
    }
    g_string_append_printf(text, ROW, "Field");
    append_values(text, b, found);
    g_string_append_c(text, '\n');
    if (found->wire != WIRE_DATA)
        append_meaning(text, l, found);
    for (guint i = 1; i < MIN(count, MOST_DIFFERENCES_TOLD); i++) {
        g_string_append_printf(text, ROW "%s ", i == 1 ? "Also" : "", b->links[found[i].link].name);
        append_values(text, b, &found[i]);
        g_string_append_c(text, '\n');
    }
    if (count > MOST_DIFFERENCES_TOLD)
        g_string_append_printf(text, ROW "and %u more\n", "", count - MOST_DIFFERENCES_TOLD);
}

static const char *kind_of_halt(const char *halt)
{
    return strstr(halt, "Assertion failed")  ? "an assertion failed"
           : strstr(halt, "Verilog $finish") ? "the RTL called $finish"
           : strstr(halt, "Verilog $stop")   ? "the RTL called $stop"
                                             : "the RTL hangs";
}

static void append_halt(GString *text, const design *d, const char *halt)
{
    g_autofree char *named = model_message(d->rtl_folder, halt);
    g_autoptr(GString) scoped = g_string_new(named);
    g_string_replace(scoped, "bench.dut", d->bench->top, 0);
    g_autofree char *printable = printable_text(scoped->str, true);
    g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, ROW "%s\n", line == lines ? "Message" : "", *line);
}

char *failure_headline(const design *d, const lockstep_run *run)
{
    const lockstep_failure *failure = lockstep_failed(run->failed);
    if (failure->halt)
        return g_strdup_printf("%s in cycle %" PRIu64, kind_of_halt(failure->halt), failure->at);
    const difference *first = (const difference *)failure->differences->data;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "mismatch in cycle %" PRIu64 " on %s, ", failure->at,
                    d->bench->links[first->link].name);
    append_values(text, d->bench, first);
    return g_string_free(text, false);
}

char *failure_details(const design *d, const lockstep_run *run)
{
    static const char *const power_ons[] = {"zeros", "ones", "random bits"};
    const lockstep_failure *failure = lockstep_failed(run->failed);
    GString *text = g_string_new(NULL);
    g_string_printf(text, ROW "%" PRIu64 "\n", "Cycle", failure->at);
    if (failure->halt)
        append_halt(text, d, failure->halt);
    else
        append_mismatch(text, d->bench, run->failed);
    if (run->depends_on_power_on)
        g_string_append_printf(
            text, ROW "a register may lack one: this fails if they start with %s, but not always\n",
            "Reset", power_ons[MIN(run->failed_power_on.seed, POWER_ON_RANDOM)]);
    return g_string_free(text, false);
}
