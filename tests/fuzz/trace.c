/* The trace reader, with a GPU behind it. An input that starts with the signature is a whole file.
 * Any other is a stream of records, and gets a sound container around it. */
#include <zstd.h>

#include "sim/trace/fields.h"
#include "sim/trace/format.h"
#include "sim/trace/reader.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_FRAMES = 8 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static GBytes *in_container(const uint8_t *records, size_t size)
{
    const size_t room = ZSTD_compressBound(size);
    uint8_t *file = g_malloc(FILE_HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + room);
    make_file_header(file);
    uint8_t *end = file + FILE_HEADER_BYTES;
    end += seal_chunk(end, ZSTD_compress(end + CHUNK_HEADER_BYTES, room, records, size, -9), size);
    end += seal_chunk(end, 0, MOST_FRAMES);
    return g_bytes_new_take(file, (size_t)(end - file));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const bool is_file = size >= MAGIC_BYTES && memcmp(data, RTRACE_MAGIC, MAGIC_BYTES) == 0;
    g_autoptr(GBytes) file = is_file ? g_bytes_new(data, size) : in_container(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(input) in = rtrace_open_stream(
        fmemopen((void *)g_bytes_get_data(file, NULL), g_bytes_get_size(file), "rb"), "fuzz", 0,
        &error);
    gpu *g = in ? fuzz_gpu_create() : NULL;
    while (in && in->type->play_frame(in, fuzz_submit, g, &error) == PLAY_FRAME)
        continue;
    gpu_destroy(g);
    return 0;
}

static uint32_t random_word(GRand *random)
{
    static const uint32_t edges[] = {0x3F800000, 0xBF800000, 0x3F000000, 0x43800000, 0x7F800000,
                                     0xFF800000, 0x7FC00000, 0x7F7FFFFF, 0x7FFFFFFF, 0x80000000,
                                     0xFFFFFFFF, 0x4F000000, 0xCF000000, 0x00800000};
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        return edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))];
    case 1:
        return g_rand_int(random);
    default:
        return g_rand_int_range(random, 0, 16);
    }
}

static void append_random_field(GByteArray *out, const field_table *table, GRand *random)
{
    const uint8_t number = g_rand_int_range(random, 1, (int32_t)table->limit);
    const field *f = &table->fields[number];
    const uint8_t index = g_rand_boolean(random) ? 0 : g_rand_int(random) % f->count;
    g_byte_array_append(out, (uint8_t[]){number, index}, 2);
    if (f->type == FIELD_GROUP) {
        for (int count = g_rand_int_range(random, 1, 4); count > 0; count--)
            append_random_field(out, f->group, random);
        g_byte_array_append(out, &(uint8_t){0}, 1);
        return;
    }
    uint32_t value = random_word(random) & UINT32_MAX >> (32 - 8 * f->size);
    if (f->type != FIELD_NUMBER)
        value %= f->type == FIELD_FLAG ? 2 : f->choices->count;
    g_byte_array_append(out, (const uint8_t *)&value, 4);
}

/* A record leaves out the fields that are 0, and chance alone would seldom spell one. So this puts
 * one more at the start of a draw's state. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    enum { STATE_FIELD = 1 };
    const uint8_t opening[] = {record_number_of(COMMAND_DRAW), STATE_FIELD, 0};
    const size_t from = seed / 2 % (size + 1);
    uint8_t *place = seed % 2 ? memmem(data + from, size - from, opening, sizeof opening) : NULL;
    if (!place)
        return LLVMFuzzerMutate(data, size, most);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GByteArray) added = g_byte_array_new();
    append_random_field(added, record_type_numbered(opening[0])->table->fields[STATE_FIELD].group,
                        random);
    if (size + added->len > most)
        return size;
    place += sizeof opening;
    memmove(place + added->len, place, size - (size_t)(place - data));
    memcpy(place, added->data, added->len);
    return size + added->len;
}
