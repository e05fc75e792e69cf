/* Input that no Mesa sends. */
#include "tests/capture/bench.h"

enum { IMAGE = 1, BYTES = 2, FREE = 900 }; /* handles */
#define PACKET(number, object, ...)               \
    1 + sizeof((uint32_t[]){__VA_ARGS__}) / 4, 6, \
        (number) | (object) << 8 | sizeof((uint32_t[]){__VA_ARGS__}) / 4 << 16, __VA_ARGS__

static void prepare(bench *b)
{
    image(b, RGBA, 8, 8);
    resource(b, (resource_request){.width = 64});
    bind_target(b, IMAGE, RGBA);
    bind_red_triangle(b, 8, 8);
}

Test(damage, is_refused_by_name)
{
    const struct {
        const char *error;
        const uint32_t *words;
        size_t count;
    } cases[] = {
        {"vtest message 12 is unknown", WORDS(0, 12)},
        {"SUBMIT_CMD has the length 4294967295", WORDS(-1, 6)},
        {"CREATE_RENDERER has the length", WORDS(1 << 30, 8)},
        {"TRANSFER_PUT has the length 10", WORDS(10, 5)},
        {"RESOURCE_CREATE has the length 9", WORDS(9, 2)},
        {"TRANSFER_PUT of 4294967295 bytes", WORDS(11, 5, BYTES, 0, 0, 0, 0, 0, 0, -1, 1, 1, -1)},
        {"outside their buffer", WORDS(11, 4, BYTES, 0, 0, 0, -1, 0, 0, 2, 1, 1, 2)},
        {"outside level 0", WORDS(11, 4, IMAGE, 0, 0, 0, 1, 0, 0, -1, 1, 1, 4)},
        {"outside level 32", WORDS(11, 4, IMAGE, 32, 0, 0, 0, 0, 0, 1, 1, 1, 4)},
        {"do not suit 8x2x1", WORDS(11, 4, IMAGE, 0, 1 << 30, 0, 0, 0, 0, 8, 2, 1, 1U << 31)},
        {"do not suit 8x8x1", WORDS(12, 5, IMAGE, 0, 0, 0, 0, 0, 0, 8, 8, 1, 4, 0)},
        {"resource 900 is no buffer", WORDS(11, 4, FREE, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1)},
        {"no resource 900", WORDS(1, 3, FREE)},
        {"handle 1 is not free", WORDS(10, 2, IMAGE, FLAT, RGBA, 0, 1, 1, 1, 1, 0, 0)},
        {"image format 31", WORDS(10, 2, FREE, FLAT, 31, 0, 1, 1, 1, 1, 0, 0)},
        {"array textures", WORDS(10, 2, FREE, 7, RGBA, 0, 1, 1, 1, 4, 0, 0)},
        {"multisampled", WORDS(10, 2, FREE, FLAT, RGBA, 0, 1, 1, 1, 1, 0, 4)},
        {"1 to 8192", WORDS(10, 2, FREE, FLAT, RGBA, 0, 0, 1, 1, 1, 0, 0)},
        {"runs past the end", WORDS(2, 6, 7 | 8 << 16, 0)},
        {"CLEAR: it needs 8 words", WORDS(PACKET(7, 0, 4))},
        {"command 26 (SET_RENDER_CONDITION)", WORDS(PACKET(26, 0, 0, 0, 0))},
        {"command 200 is not", WORDS(PACKET(200, 0, 0))},
        {"object type 10", WORDS(PACKET(1, 10, FREE, 0, 0, 0))},
        {"vertex format 8", WORDS(PACKET(1, 5, FREE, 0, 0, 0, 8))},
        {"no vertex buffer slot 32", WORDS(PACKET(1, 5, FREE, 0, 0, 32, 31))},
        {"only vertex and fragment", WORDS(PACKET(1, 4, FREE, 2, 4, 0, 0, 0))},
        {"at most 4194304 bytes", WORDS(PACKET(1, 4, FREE, 0, 1 << 30, 0, 0, 0))},
        {"object 900 is no shader", WORDS(PACKET(1, 4, FREE, 0, 1U << 31, 0, 0, 0))},
        {"only occlusion queries", WORDS(PACKET(1, 9, FREE, 2, 0, BYTES))},
        {"is no blend state", WORDS(PACKET(2, 1, FREE))},
        {"at most 4 colour targets", WORDS(PACKET(5, 0, 5, 0, 4, 4, 4, 4, 4))},
        {"stage 2 has no slot 0", WORDS(PACKET(12, 0, 2, 0, 0))},
        {"instancing", WORDS(PACKET(8, 0, 0, 3, 4, 0, 2, 0, 0, 0, 0, 0, 2, 0))},
        {"out of range", WORDS(PACKET(8, 0, 0, 300, 4, 0, 1, 0, 0, 0, 0, 0, 2, 0))},
        {"no context 900", WORDS(PACKET(28, 0, FREE))},
        {"no context is current", WORDS(PACKET(30, 0, 3), PACKET(13, 0, 0))},
        {"outside level 0", WORDS(PACKET(17, 0, IMAGE, 0, 1, 0, 0, IMAGE, 0, 0, 0, 0, 8, 8, 1))},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(bench) b = bench_new();
        prepare(b);
        cr_expect_not(feed(b, cases[i].words, 4 * cases[i].count), "%s", cases[i].error);
        cr_expect(strstr(failure(b), cases[i].error), "no \"%s\" in: %s", cases[i].error,
                  failure(b));
    }
}

static GByteArray *whole_session(void)
{
    g_autoptr(bench) b = bench_new();
    prepare(b);
    put(b, (transfer){BYTES, .box.width = 3, .bytes = 3}, "\0\1\2");
    clear_to(b, 0, 1, 0, 1);
    draw_triangle(b);
    submit(b, 11, 0, WORDS(BYTES, 1, 0));
    submit(b, 8, 0, WORDS(0, 3, 4, 1, 1, 0, 0, 0, 0, 0, 2, 0));
    const uint32_t copy = image(b, BGRA, 4, 4);
    submit(b, 16, 0,
           WORDS(271, 0, 0, copy, 0, BGRA, 0, 0, 0, 4, 4, 1, IMAGE, 0, RGBA, 0, 0, 0, 8, 8, 1));
    get(b, box_of(copy, 0, (image_box){0, 0, 0, 4, 4, 1}));
    return g_byte_array_ref(b->sent);
}

Test(damage, does_not_come_from_how_the_bytes_arrive)
{
    g_autoptr(GByteArray) session = whole_session();
    g_autoptr(bench) at_once = bench_new();
    g_autoptr(bench) singly = bench_new();
    cr_assert(feed(at_once, session->data, session->len));
    for (guint i = 0; i < session->len; i++)
        if (!feed(singly, &session->data[i], 1))
            cr_assert_fail("%s", failure(singly));
    cr_expect_eq(singly->commands->len, at_once->commands->len);
    cr_expect_eq(gpu_totals(singly->gpu).cycles, gpu_totals(at_once->gpu).cycles);
    const uint32_t *pixels = (const uint32_t *)client_reply(singly->client)->data;
    cr_assert_eq(client_reply(singly->client)->len, 64);
    for (int i = 0; i < 16; i++)
        cr_expect_eq(pixels[i], 0xFFFF0000);
}

Test(damage, at_random_is_taken_or_named)
{
    static const uint8_t telling[] = {0, 1, 2, 16, 0x7F, 0x80, 0xFF};
    enum { ROUNDS = 600 };
    g_autoptr(GByteArray) session = whole_session();
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree uint8_t *bytes = g_memdup2(session->data, session->len);
        bytes[g_rand_int_range(random, 0, session->len)] =
            telling[g_rand_int_range(random, 0, sizeof telling)];
        g_autoptr(bench) b = bench_new();
        if (feed(b, bytes, session->len))
            continue;
        refused++;
        cr_assert(b->device->stopped || *b->device->error->message);
        const guint taken = b->commands->len;
        feed(b, session->data, session->len);
        cr_assert_eq(b->commands->len, taken, "nothing is sent after a failure");
    }
    cr_expect(refused > ROUNDS / 10 && refused < ROUNDS, "%d were refused", refused);
}
