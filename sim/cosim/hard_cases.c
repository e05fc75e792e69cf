#include "sim/cosim/hard_cases.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/units.h"
#include "sim/cosim/hard_cases/rows.h"
#include "sim/util/text.h"

enum { NAME_WIDTH = 28, COUNT_WIDTH = 10, COLUMNS = 2, NO_CASE = HARD_CASE_COUNT };

/* The first is the link into the rasterizer. */
static const struct {
    const char *unit, *link;
    token_test *test;
    int dead_case;
} checks[] = {
    {NULL, NULL, test_assembled, NO_CASE},
    {"divider", "divide", test_divided, NO_CASE},
    {"culler", "cull", test_unculled, HARD_CULLED},
    {"viewport", "map", test_snapped, NO_CASE},
    {"setup", "face", test_faced, HARD_CULLED_LATE},
    {"setup", "expand", test_expanded, NO_CASE},
    {"setup", "solve", test_set_up, NO_CASE},
    {"tile_walker", "test", NULL, HARD_EMPTY_BLOCK},
    {"tile_walker", "emit", test_tile, NO_CASE},
    {"scan_converter", "emit", test_quads, NO_CASE},
    {"interpolator", "interpolate", NULL, NO_CASE},
};

enum { CHECK_COUNT = COUNT_OF(checks) };

struct hard_cases {
    probe probe;
    const board *board;
    const fifo *links[CHECK_COUNT];
    uint64_t pops[CHECK_COUNT];
    uint64_t counts[HARD_CASE_COUNT + 1];

    token_kind last_input;
    uint64_t used_slots;
    uint32_t works_inside, slot_count;
    bool was_all_full;
};

static void note_input(hard_cases *cases, const token_tag *tag)
{
    uint64_t *counts = cases->counts;
    const bool is_end = tag->kind == MARKER_END;
    counts[HARD_RELEASE] += tag->kind == MARKER_RELEASE;
    counts[HARD_EMPTY_DRAW] += is_end && cases->last_input == MARKER_BEGIN;
    if (cases->last_input == MARKER_END) {
        counts[HARD_CLEAR] += is_end;
        counts[HARD_SLOT_REUSED] += cases->used_slots >> tag->slot & 1;
        counts[HARD_ALL_SLOTS] += ++cases->works_inside == cases->slot_count;
        cases->used_slots |= 1ULL << tag->slot;
    }
    cases->last_input = tag->kind;
}

static void note_token(hard_cases *cases, size_t check, const token_tag *tag)
{
    if (check == 0)
        note_input(cases, tag);
    if (check == CHECK_COUNT - 1)
        cases->works_inside -= tag->kind == MARKER_END;
    if (tag->kind != TOKEN_DATA)
        return;
    if (tag->dead)
        cases->counts[checks[check].dead_case]++;
    else if (checks[check].test)
        checks[check].test(tag, &cases->board->work[tag->slot].raster, cases->counts);
}

static bool is_all_full(const chain *c)
{
    for (uint32_t i = c->count; i--;)
        if (!fifo_is_full(&c->flows[i]->out))
            return false;
    return fifo_is_full(c->flows[0]->in);
}

static void observe(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    hard_cases *cases = context;
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        if (cases->links[i]->pops == cases->pops[i])
            continue;
        cases->pops[i]++;
        note_token(cases, i, fifo_popped(cases->links[i], now));
    }
    const bool all_full = is_all_full(cases->board->chain);
    cases->counts[HARD_ALL_LINKS_FULL] += all_full && !cases->was_all_full;
    cases->was_all_full = all_full;
}

hard_cases *hard_cases_watch(const board *b)
{
    hard_cases *cases = g_new0(hard_cases, 1);
    cases->probe = (probe){.observe = observe, .context = cases};
    cases->board = b;
    cases->last_input = MARKER_END;
    cases->slot_count = BOARD_PARAMS(b, command_processor).draws_in_flight;
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        cases->links[i] =
            i ? clock_find_link(b->clock, checks[i].unit, checks[i].link) : b->chain->flows[0]->in;
        cases->pops[i] = cases->links[i]->pops;
    }
    clock_add_probe(b->clock, &cases->probe);
    return cases;
}

void hard_cases_free(hard_cases *cases)
{
    g_free(cases);
}

size_t hard_case_row_count(void)
{
    return HARD_CASE_COUNT;
}

hard_case_row hard_cases_row(const hard_cases *cases, size_t row)
{
#define HARD_CASE_ROW(group, id, name) {group, name, 0},
    static const hard_case_row rows[] = {HARD_CASES(HARD_CASE_ROW)};
    return (hard_case_row){rows[row].group, rows[row].name, cases->counts[row]};
}

void hard_cases_print(const hard_cases *cases, FILE *out)
{
    size_t hit = 0;
    for (size_t i = 0; i < HARD_CASE_COUNT; i++)
        hit += cases->counts[i] > 0;
    fprintf(out, "Hard cases: %zu of %d hit", hit, HARD_CASE_COUNT);

    const char *group = "";
    for (size_t i = 0, column = 0; i < HARD_CASE_COUNT; i++, column++) {
        const hard_case_row row = hard_cases_row(cases, i);
        if (strcmp(row.group, group) != 0) {
            fprintf(out, "\n%s", group = row.group);
            column = 0;
        }
        fprintf(out, "%s  %-*s%*s", column % COLUMNS ? "" : "\n", NAME_WIDTH, row.name, COUNT_WIDTH,
                row.count ? grouped(row.count).text : "never");
    }
    fputc('\n', out);
}
