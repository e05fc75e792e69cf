#include "tests/shader/bench.h"

#include <math.h>

enum { MAX_OPEN_REQUESTS = 16, REQUEST_ROWS = 8 };

typedef struct {
    const texture_operands *operands;
    lane_mask active;
    float rows[REQUEST_ROWS][MAX_WARP_LANES]; /* its registers, as they were */
} request;

shader_program *assemble(const char *text)
{
    assembly_error error;
    shader_program *program = program_assemble(text, &error);
    if (!program)
        cr_assert_fail("line %u: %s %s\n%s", error.line, error.message, error.word, text);
    return program;
}

void bench_open(bench *b, const char *text, uint32_t width)
{
    *b = (bench){.program = assemble(text)};
    b->binding.program = b->program;
    b->warp = (warp){.binding = &b->binding, .width = width, .lane_count = width};
    word *registers = g_new0(word, b->program->register_count * width);
    for (uint32_t i = width; i < b->program->register_count * width; i++)
        registers[i].u = g_random_int();
    b->warp.registers = &registers->f;
}

void bench_close(bench *b)
{
    g_free(b->warp.registers);
    program_free(b->program);
}

void bench_set_input(bench *b, uint32_t input, uint32_t component, uint32_t lane, word value)
{
    warp_register(&b->warp, b->program->inputs[input][component])[lane] = value.f;
}

word bench_output(const bench *b, uint32_t output, uint32_t component, uint32_t lane)
{
    return (word){warp_register(&b->warp, b->program->outputs[output].registers[component])[lane]};
}

float bench_texel(uint32_t sampler, float u, float v, float w, float lod, uint32_t component)
{
    return fmaxf(-8, u * (component + 1) - v * 0.5f + w * 0.75f + lod * 0.25f + sampler);
}

static register_id request_register(const texture_operands *operands, int row)
{
    const register_id sources[] = {operands->u, operands->v, operands->lod, operands->w};
    return row < 4 ? operands->results[row] : sources[row - 4];
}

static void open_request(request *r, const warp *w, const texture_operands *operands)
{
    *r = (request){.operands = operands, .active = w->active};
    for (int row = 0; row < REQUEST_ROWS; row++)
        memcpy(r->rows[row], warp_register(w, request_register(operands, row)),
               w->width * sizeof(float));
}

/* Implicit levels depend on the whole quad, as they do in a real sampler. */
static float level_of(const request *r, uint32_t lane)
{
    const float *u = r->rows[4];
    const float from_quad = r->operands->lod_mode == LOD_EXPLICIT ? 0 : u[lane | 3] - u[lane & ~3u];
    return from_quad + r->rows[6][lane];
}

static void answer(const request *r, const warp *w)
{
    for (int row = 0; row < REQUEST_ROWS; row++) {
        const register_id id = request_register(r->operands, row);
        if (id != SINK_REGISTER &&
            memcmp(r->rows[row], (void *)warp_register(w, id), w->width * sizeof(float)) != 0)
            cr_assert_fail("register %u changed while a request was open", id);
    }
    for (uint32_t lane = 0; lane < w->width; lane++)
        for (uint32_t c = 0; c < 4 && r->active >> lane & 1; c++)
            warp_register(w, r->operands->results[c])[lane] =
                bench_texel(r->operands->sampler, r->rows[4][lane], r->rows[5][lane],
                            r->rows[7][lane], level_of(r, lane), c);
}

void bench_run(bench *b)
{
    request requests[MAX_OPEN_REQUESTS];
    uint32_t open = 0;
    b->executed = b->branches = b->waits = 0;
    b->ended = false;
    warp_start(&b->warp);
    while (!b->ended && b->executed < BENCH_PATIENCE) {
        warp_segment segment;
        warp_run(&b->warp, &segment);
        b->executed += segment.last - segment.first + 1;
        b->branches += segment.reason == STOP_BRANCH;
        b->waits += segment.reason == STOP_WAIT;
        b->ended = segment.reason == STOP_END;
        if (segment.reason == STOP_TEXTURE && open < MAX_OPEN_REQUESTS)
            open_request(&requests[open++], &b->warp,
                         program_texture_operands(b->program, segment.last));
        else if (segment.reason == STOP_WAIT)
            while (open)
                answer(&requests[--open], &b->warp);
        else if (open)
            cr_assert_fail("instruction %u comes with %u requests open", segment.last, open);
    }
}

bool same_word(word a, word b)
{
    return a.u == b.u || (isnan(a.f) && isnan(b.f));
}

float random_float(float low, float high)
{
    return (float)g_random_double_range(low, high);
}
