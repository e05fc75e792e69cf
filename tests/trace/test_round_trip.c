/* What the writer is given, the reader gives back; and no damage goes unnoticed. */
#include <criterion/criterion.h>
#include <sys/stat.h>

#include "sim/trace/fields.h"
#include "sim/trace/format.h"
#include "sim/trace/reader.h"
#include "sim/trace/writer.h"
#include "tests/support/scratch.h"

TestSuite(round_trip, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

enum { IMAGE = 1, NOISE_BYTES = 3 << 20, FRAME_COMMANDS = 10 };

/* Makes the same commands for writing and for checking. Their padding is always 0. */
typedef struct {
    GRand *random;
    trace_record record;
    uint32_t made, most_bytes;
    char text[16];
    uint8_t *noise;
} generator;

static generator generator_new(uint32_t seed, uint32_t most_bytes)
{
    generator g = {.random = scratch_keep(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free),
                   .most_bytes = most_bytes,
                   .noise = scratch_keep(g_malloc(most_bytes + 1024), g_free)};
    memset(&g.record, 0, sizeof g.record);
    for (size_t i = 0; i < most_bytes + 1024; i++)
        g.noise[i] = g_rand_int(g.random);
    return g;
}

static uint32_t below(const generator *g, uint32_t limit)
{
    return g_rand_int(g->random) % limit;
}

static void scramble(const generator *g, const field_table *table, uint8_t *base, uint32_t odds)
{
    for (const field *f = &table->fields[1]; f < table->fields + table->limit; f++)
        for (size_t i = 0; i < f->count && f->type != FIELD_STRING; i++) {
            uint8_t *place = base + f->offset + i * f->size;
            if (f->type == FIELD_GROUP) {
                scramble(g, f->group, place, odds);
            } else if (!below(g, odds)) {
                const uint32_t value =
                    f->type == FIELD_CHOICE ? f->choices->values[below(g, f->choices->count)]
                    : f->type == FIELD_FLAG ? below(g, 2)
                                            : below(g, 2) * g_rand_int(g->random);
                memcpy(place, &value, f->size);
            }
        }
}

static image_box small_box(const generator *g)
{
    if (below(g, 2))
        return (image_box){0};
    return (image_box){below(g, 9), 1, below(g, 9), 1 + below(g, 4), 1 + below(g, 4), 2};
}

/* Of a box of the image's level 1, which is 3 x 2 x 4. */
static size_t box_bytes(image_box box)
{
    return 4 * (box.width ? (size_t)box.width * box.height * box.layers : (size_t)3 * 2 * 4);
}

static void attach_data(generator *g, command *c)
{
    const void *noise = g->noise + (size_t)16 * below(g, 16);
    snprintf(g->text, sizeof g->text, "\xFF\n%u", g_rand_int(g->random));
    if (c->kind == COMMAND_CREATE_SHADER) {
        c->create_shader.text = g->text;
    } else if (c->kind == COMMAND_WRITE_BUFFER) {
        c->write_buffer.bytes = below(g, 2) * below(g, g->most_bytes);
        c->write_buffer.data = noise;
    } else if (c->kind == COMMAND_WRITE_IMAGE) {
        c->write_image = (write_image_command){IMAGE, 1, small_box(g), noise};
    } else if (c->kind == COMMAND_DRAW) {
        c->draw.state = &g->record.state;
        c->draw.label = below(g, 2) ? g->text : NULL;
        c->draw.vertex_constants.values = noise;
        c->draw.vertex_constants.count = below(g, 5);
        c->draw.fragment_constants.values = (const void *)g->noise;
        c->draw.fragment_constants.count = below(g, 3);
    }
}

static const command *next_command(generator *g)
{
    command *c = memset(&g->record.command, 0, sizeof *c);
    if (!g->made++) {
        c->kind = COMMAND_CREATE_IMAGE;
        c->create_image = (create_image_command){IMAGE, FORMAT_RGBA8, 7, 4, 2, IMAGE_3D, 9};
        return c;
    }
    c->kind = g->made % FRAME_COMMANDS == 0 ? COMMAND_END_FRAME
              : below(g, 3)                 ? below(g, COMMAND_END_FRAME)
                                            : COMMAND_DRAW;
    const uint32_t odds =
        c->kind != COMMAND_DRAW || (g->most_bytes > 1000 && below(g, 2)) ? 1 : 200;
    scramble(g, record_type_numbered(record_number_of(c->kind))->table, (uint8_t *)&g->record,
             odds);
    attach_data(g, c);
    return c;
}

static void expect_same_bytes(const void *got, const void *wanted, size_t size)
{
    cr_assert(!size || memcmp(got, wanted, size) == 0);
}

/* Compares what the pointers lead to, and then takes over the pointers. */
static void match_data(command *got, const command *wanted)
{
    const draw_command *draw = &wanted->draw;
    if (got->kind == COMMAND_CREATE_SHADER) {
        cr_assert_str_eq(got->create_shader.text, wanted->create_shader.text);
        got->create_shader.text = wanted->create_shader.text;
    } else if (got->kind == COMMAND_WRITE_BUFFER) {
        expect_same_bytes(got->write_buffer.data, wanted->write_buffer.data,
                          wanted->write_buffer.bytes);
        got->write_buffer.data = wanted->write_buffer.data;
    } else if (got->kind == COMMAND_WRITE_IMAGE) {
        expect_same_bytes(got->write_image.pixels, wanted->write_image.pixels,
                          box_bytes(wanted->write_image.box));
        got->write_image.pixels = wanted->write_image.pixels;
    } else if (got->kind == COMMAND_DRAW) {
        cr_assert_eq(g_strcmp0(got->draw.label, draw->label), 0);
        expect_same_bytes(got->draw.state, draw->state, sizeof(draw_state));
        expect_same_bytes(got->draw.vertex_constants.values, draw->vertex_constants.values,
                          (size_t)16 * draw->vertex_constants.count);
        expect_same_bytes(got->draw.fragment_constants.values, draw->fragment_constants.values,
                          (size_t)16 * draw->fragment_constants.count);
        got->draw.label = draw->label;
        got->draw.state = draw->state;
        got->draw.vertex_constants.values = draw->vertex_constants.values;
        got->draw.fragment_constants.values = draw->fragment_constants.values;
    }
}

static bool match_next(void *g, const command *c)
{
    const command *wanted = next_command(g);
    command got;
    memcpy(&got, c, sizeof got);
    cr_assert_eq(got.kind, wanted->kind);
    match_data(&got, wanted);
    expect_same_bytes(&got, wanted, sizeof got);
    return true;
}

static size_t size_of(const char *path)
{
    struct stat status;
    cr_assert_eq(stat(path, &status), 0);
    return (size_t)status.st_size;
}

/* Notes the file's size after each frame, if `frame_ends` is not NULL. */
static void write_random(generator g, uint32_t commands, size_t *frame_ends)
{
    g_autoptr(rtrace_writer) w = rtrace_writer_open("t.rtrace", "a test", NULL);
    for (uint32_t i = 1; i <= commands; i++) {
        cr_assert(rtrace_write(w, next_command(&g), NULL));
        if (frame_ends && i % FRAME_COMMANDS == 0)
            *frame_ends++ = size_of("t.rtrace");
    }
    cr_assert(rtrace_writer_finish(w, NULL));
}

/* Returns the number of frames that matched. */
static uint32_t read_random(input *in, generator g, GError **error)
{
    uint32_t frames = 0;
    while (in && in->type->play_frame(in, match_next, &g, error) == PLAY_FRAME)
        frames++;
    return frames;
}

Test(round_trip, random_commands_come_back_bit_for_bit_and_again_after_a_rewind)
{
    for (uint32_t seed = 1; seed <= 3; seed++) {
        const uint32_t most_bytes = seed == 1 ? NOISE_BYTES : 5000, frames = seed == 1 ? 20 : 150;
        write_random(generator_new(seed, most_bytes), frames * FRAME_COMMANDS + 9, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(input) in = rtrace_open("t.rtrace", 0, &error);
        cr_assert(in, "%s", error->message);
        cr_expect_eq(in->frames, frames);
        cr_expect_str_eq(rtrace_get_facts(in).origin, "a test");
        for (int pass = 0; pass < 2; pass++) {
            cr_expect_eq(read_random(in, generator_new(seed, most_bytes), &error), frames);
            cr_assert(!error && in->type->rewind(in, NULL));
        }
    }
}

enum { SMALL_FRAMES = 3, SMALL_SEED = 7, SMALL_BYTES = 20 };

typedef struct {
    char *bytes;
    size_t size, frame_ends[SMALL_FRAMES];
} small_trace;

static small_trace write_small(void)
{
    small_trace t;
    write_random(generator_new(SMALL_SEED, SMALL_BYTES), SMALL_FRAMES * FRAME_COMMANDS,
                 t.frame_ends);
    cr_assert(g_file_get_contents("t.rtrace", &t.bytes, &t.size, NULL));
    scratch_keep(t.bytes, g_free);
    return t;
}

static uint32_t read_small(const small_trace *t, size_t size, uint32_t frames, GError **error)
{
    g_autoptr(input) in = rtrace_open_stream(fmemopen(t->bytes, size, "rb"), "t", frames, error);
    return read_random(in, generator_new(SMALL_SEED, SMALL_BYTES), error);
}

/* The first `size` bytes have a fault at `place`. */
static void expect_fault(const small_trace *t, size_t size, size_t place)
{
    uint32_t whole = 0;
    while (whole < SMALL_FRAMES && t->frame_ends[whole] <= place)
        whole++;
    g_autoptr(GError) error = NULL;
    read_small(t, size, 0, &error);
    cr_assert(error, "the fault at %zu went unnoticed", place);
    if (place < FILE_HEADER_BYTES)
        return;
    const size_t chunk = whole ? t->frame_ends[whole - 1] : FILE_HEADER_BYTES;
    const char *start =
        scratch_format("t: frame %u, command 0, in the chunk at byte %zu: ", whole, chunk);
    cr_assert(g_str_has_prefix(error->message, start), "%zu: %s", place, error->message);
    cr_assert_eq(!!strstr(error->message, scratch_format("--frames %u ", whole)), whole > 0);
    if (whole)
        cr_assert_eq(read_small(t, size, whole, NULL), whole);
}

Test(round_trip, every_cut_is_named_and_the_frames_before_it_play)
{
    const small_trace t = write_small();
    for (size_t size = 1; size < t.size; size++)
        expect_fault(&t, size, size);
}

Test(round_trip, every_flipped_byte_is_named_and_gives_no_wrong_command)
{
    const small_trace t = write_small();
    for (size_t place = 0; place < t.size; place++) {
        const char bits = (char)(1 << place % 8);
        t.bytes[place] ^= bits;
        expect_fault(&t, t.size, place);
        t.bytes[place] ^= bits;
    }
}

Test(round_trip, an_earlier_file_stays_until_a_frame_is_whole)
{
    const small_trace earlier = write_small();
    g_autoptr(rtrace_writer) w = rtrace_writer_open("t.rtrace", "", NULL);
    generator g = generator_new(1, NOISE_BYTES);
    for (int i = 1; i < FRAME_COMMANDS; i++)
        cr_assert(rtrace_write(w, next_command(&g), NULL));
    g_autoptr(GError) error = NULL;
    cr_expect(!rtrace_writer_finish(w, &error) && strstr(error->message, "no frame"));
    cr_expect_eq(size_of("t.rtrace"), earlier.size);
}

Test(round_trip, a_draw_that_changes_little_state_takes_few_bytes)
{
    enum { DRAWS = 5000 };
    g_autoptr(rtrace_writer) w = rtrace_writer_open("t.rtrace", "", NULL);
    generator g = generator_new(1, 1);
    scramble(&g, record_type_numbered(record_number_of(COMMAND_DRAW))->table, (uint8_t *)&g.record,
             1);
    for (uint32_t i = 0; i < DRAWS; i++) {
        g.record.state.textures[0].image = below(&g, 50);
        const draw_command draw = {.state = &g.record.state, .count = below(&g, 1000)};
        cr_assert(rtrace_write(w, &(command){COMMAND_DRAW, .draw = draw}, NULL));
    }
    cr_assert(rtrace_write(w, &(command){.kind = COMMAND_END_FRAME}, NULL));
    cr_expect_lt(size_of("t.rtrace"), 8 * DRAWS);
}

enum { FACE_SIDE = 3400, FACE_BYTES = 4 * FACE_SIDE * FACE_SIDE, CUBE_BYTES = 6 * FACE_BYTES };

typedef struct {
    const uint8_t *data;
    uint32_t bytes, faces;
} written;

static bool add_up_writes(void *context, const command *c)
{
    written *w = context;
    if (c->kind == COMMAND_WRITE_BUFFER) {
        cr_assert_eq(c->write_buffer.offset, 5 + w->bytes);
        expect_same_bytes(c->write_buffer.data, w->data + w->bytes, c->write_buffer.bytes);
        w->bytes += c->write_buffer.bytes;
    } else if (c->kind == COMMAND_WRITE_IMAGE) {
        const image_box box = {0, 0, w->faces, FACE_SIDE, FACE_SIDE, 1};
        expect_same_bytes(&c->write_image.box, &box, sizeof box);
        expect_same_bytes(c->write_image.pixels, w->data + (size_t)FACE_BYTES * w->faces++,
                          FACE_BYTES);
    }
    return true;
}

Test(round_trip, a_write_past_the_limit_goes_in_pieces)
{
    g_autofree uint8_t *data = g_malloc0(CUBE_BYTES);
    for (uint32_t i = 0; i < CUBE_BYTES; i += 4999999)
        data[i] = 1 + i % 251;
    const command commands[] = {
        {COMMAND_CREATE_IMAGE,
         .create_image = {IMAGE, FORMAT_RGBA8, FACE_SIDE, FACE_SIDE, 1, IMAGE_CUBE, 0}},
        {COMMAND_WRITE_IMAGE, .write_image = {.id = IMAGE, .pixels = data}},
        {COMMAND_WRITE_BUFFER, .write_buffer = {2, 5, CUBE_BYTES, data}},
        {.kind = COMMAND_END_FRAME}};
    g_autoptr(rtrace_writer) w = rtrace_writer_open("t.rtrace", "", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        cr_assert(rtrace_write(w, &commands[i], NULL));
    cr_assert(rtrace_writer_finish(w, NULL));
    g_autoptr(input) in = rtrace_open("t.rtrace", 0, NULL);
    written got = {.data = data};
    cr_expect_eq(in->type->play_frame(in, add_up_writes, &got, NULL), PLAY_FRAME);
    cr_expect(got.bytes == CUBE_BYTES && got.faces == 6);
}
