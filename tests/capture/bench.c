#include "tests/capture/bench.h"

#include "tests/fuzz/fuzz.h"

enum { MOST_CYCLES = 2000000 };

static bool run_command(void *context, const command *c)
{
    bench *b = context;
    if (!fuzz_submit(b->gpu, c))
        return false;
    g_array_append_vals(b->commands, c, 1);
    b->live += (c->kind <= COMMAND_CREATE_QUERY) - (c->kind == COMMAND_DESTROY);
    return true;
}

bench *bench_new(void)
{
    const gpu_config config = config_default();
    bench *b = g_new0(bench, 1);
    b->gpu = gpu_create(&config);
    gpu_set_cycle_limit(b->gpu, MOST_CYCLES);
    b->device = device_new(run_command, b);
    b->client = client_new(b->device);
    b->sent = g_byte_array_new();
    b->commands = g_array_new(false, false, sizeof(command));
    return b;
}

void bench_free(bench *b)
{
    g_clear_pointer(&b->client, client_free);
    device_free(b->device);
    gpu_destroy(b->gpu);
    g_byte_array_unref(b->sent);
    g_array_unref(b->commands);
    g_free(b);
}

bool feed(bench *b, const void *bytes, size_t count)
{
    g_byte_array_set_size(client_reply(b->client), 0);
    g_byte_array_append(b->sent, bytes, count);
    client_receive(b->client, bytes, count);
    while (client_step(b->client))
        continue;
    return !device_has_failed(b->device);
}

const char *failure(const bench *b)
{
    return b->device->error ? b->device->error->message : gpu_error(b->gpu);
}

static void must_feed(bench *b, const void *bytes, size_t count)
{
    if (count && !feed(b, bytes, count))
        cr_assert_fail("%s", failure(b));
}

void message(bench *b, uint32_t kind, const uint32_t *words, size_t count)
{
    must_feed(b, (uint32_t[]){count, kind}, 8);
    must_feed(b, words, 4 * count);
}

void submit(bench *b, uint32_t number, uint32_t object, const uint32_t *words, size_t count)
{
    must_feed(b, (uint32_t[]){count + 1, 6, number | object << 8 | count << 16}, 12);
    must_feed(b, words, 4 * count);
}

uint32_t object(bench *b, uint32_t type, const uint32_t *words, size_t count)
{
    g_autofree uint32_t *all = g_new(uint32_t, count + 1);
    all[0] = ++b->last_handle;
    memcpy(all + 1, words, 4 * count);
    submit(b, 1, type, all, count + 1);
    return all[0];
}

uint32_t resource(bench *b, resource_request request)
{
    request.handle = ++b->last_handle;
    message(b, 2, (const uint32_t *)&request, 10);
    return request.handle;
}

uint32_t image(bench *b, uint32_t format, uint32_t width, uint32_t height)
{
    return resource(
        b, (resource_request){.target = FLAT, .format = format, .width = width, .height = height});
}

void put(bench *b, transfer t, const void *data)
{
    must_feed(b, (uint32_t[]){11 + (t.bytes + 3) / 4, 5}, 8);
    must_feed(b, &t, sizeof t);
    must_feed(b, data, t.bytes);
}

const void *get(bench *b, transfer t)
{
    message(b, 7, WORDS(t.handle, 1));
    message(b, 4, (const uint32_t *)&t, 11);
    cr_assert_eq(client_reply(b->client)->len, t.bytes);
    return client_reply(b->client)->data;
}

transfer box_of(uint32_t handle, uint32_t level, image_box box)
{
    return (transfer){handle, level, .box = box, .bytes = 4 * box.width * box.height * box.layers};
}

void bind_target(bench *b, uint32_t handle, uint32_t format)
{
    submit(b, 29, 0, (uint32_t[]){++b->last_handle}, 1);
    const uint32_t surface = object(b, 8, WORDS(handle, format, 0, 0));
    submit(b, 5, 0, WORDS(1, 0, surface));
}

uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void clear_to(bench *b, float red, float green, float blue, float alpha)
{
    submit(
        b, 7, 0,
        WORDS(4, float_bits(red), float_bits(green), float_bits(blue), float_bits(alpha), 0, 0, 0));
}

void finish(bench *b)
{
    const uint32_t fence = resource(b, (resource_request){.bind = CUSTOM, .width = 8});
    message(b, 7, WORDS(fence, 1));
    message(b, 3, WORDS(fence));
}

/* Sends the text in parts of 16 bytes, as Mesa does with a long one. */
static void bind_shader(bench *b, uint32_t stage, const char *text)
{
    const uint32_t handle = ++b->last_handle, length = strlen(text) + 1;
    for (uint32_t offset = 0; offset < length; offset += 16) {
        uint32_t words[9] = {handle, stage, offset ? offset | 1U << 31 : length};
        memcpy(&words[5], text + offset, MIN(16, length - offset));
        submit(b, 1, 4, words, 9);
    }
    submit(b, 31, 0, WORDS(handle, stage));
}

static void bind_new(bench *b, uint32_t type, const uint32_t *words, size_t count)
{
    submit(b, 2, type, (uint32_t[]){object(b, type, words, count)}, 1);
}

void bind_red_triangle(bench *b, uint32_t width, uint32_t height)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    const uint32_t buffer = resource(b, (resource_request){.width = sizeof corners});
    put(b, (transfer){buffer, .box.width = sizeof corners, .bytes = sizeof corners}, corners);
    const uint32_t x = float_bits(width / 2.0F), y = float_bits(height / 2.0F), one = float_bits(1);
    submit(b, 6, 0, WORDS(8, 0, buffer));
    submit(b, 4, 0, WORDS(0, x, y, 0, x, y, 0));
    submit(b, 12, 0, WORDS(1, 0, one, 0, 0, one));
    bind_new(b, 5, WORDS(0, 0, 0, 29));
    bind_new(b, 1, WORDS(0, 0, 15 << 27));
    bind_new(b, 2, WORDS(0, one, 0, 0, one, 0, 0, 0));
    bind_shader(b, 0, "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nMOV OUT[0], IN[0]\nEND\n");
    bind_shader(b, 1, "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0]\nMOV OUT[0], CONST[0]\nEND\n");
}

void draw_triangle(bench *b)
{
    submit(b, 8, 0, WORDS(0, 3, 4, 0, 1, 0, 0, 0, 0, 0, 2, 0));
}

size_t count_commands(const bench *b, command_kind kind)
{
    size_t count = 0;
    for (guint i = 0; i < b->commands->len; i++)
        count += g_array_index(b->commands, command, i).kind == kind;
    return count;
}
