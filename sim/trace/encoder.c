#include "sim/trace/encoder.h"

#include "sim/trace/fields.h"
#include "sim/trace/format.h"
#include "sim/trace/image_sizes.h"

struct encoder {
    byte_sink put;
    void *sink;
    image_sizes *images;
    trace_record next, known; /* what is to be said, and what a reader has without it */
};

encoder *encoder_new(byte_sink put, void *sink)
{
    encoder *e = g_new0(encoder, 1);
    e->put = put;
    e->sink = sink;
    e->images = image_sizes_new();
    return e;
}

void encoder_free(encoder *e)
{
    g_hash_table_unref(e->images);
    g_free(e);
}

static void put_key(encoder *e, uint32_t number, uint32_t index)
{
    e->put(e->sink, (uint8_t[]){number, index}, 2);
}

static void put_string(encoder *e, byte_string string)
{
    e->put(e->sink, &(uint32_t){string.size}, 4);
    e->put(e->sink, string.data, string.size);
}

/* An accepted command can hold a value without a name only where nothing reads it. */
static uint32_t place_of(const choice_list *choices, uint32_t value)
{
    for (uint32_t i = 0; i < choices->count; i++)
        if (choices->values[i] == value)
            return i;
    return 0;
}

static void put_changes(encoder *e, const field_table *table, const uint8_t *next,
                        const uint8_t *known);

static void put_value(encoder *e, const field *f, const uint8_t *next, const uint8_t *known)
{
    if (f->type == FIELD_GROUP) {
        put_changes(e, f->group, next, known);
    } else if (f->type == FIELD_STRING) {
        put_string(e, *(const byte_string *)next);
    } else {
        uint32_t value = 0;
        memcpy(&value, next, f->size);
        value = f->type == FIELD_CHOICE ? place_of(f->choices, value) : value;
        e->put(e->sink, &value, 4);
    }
}

/* Padding may differ where no field does, and must not show in the file. */
static bool differs(const field *f, const uint8_t *next, const uint8_t *known, uint32_t count)
{
    if (memcmp(next, known, (size_t)f->size * count) == 0)
        return false;
    if (f->type != FIELD_GROUP)
        return true;
    for (size_t i = 0; i < count; i++)
        for (uint32_t number = 1; number < f->group->limit; number++) {
            const field *part = &f->group->fields[number];
            const size_t at = i * f->size + part->offset;
            if (differs(part, next + at, known + at, part->count))
                return true;
        }
    return false;
}

static void put_changes(encoder *e, const field_table *table, const uint8_t *next,
                        const uint8_t *known)
{
    for (uint32_t number = 1; number < table->limit; number++) {
        const field *f = &table->fields[number];
        if (f->count > 1 && !differs(f, next + f->offset, known + f->offset, f->count))
            continue;
        for (size_t i = 0, at = f->offset; i < f->count; i++, at += f->size)
            if (differs(f, next + at, known + at, 1)) {
                put_key(e, number, i);
                put_value(e, f, next + at, known + at);
            }
    }
    e->put(e->sink, &(uint8_t){0}, 1);
}

static byte_string string_of(const void *data, uint64_t size)
{
    return (byte_string){size ? data : NULL, size};
}

static byte_string name_of(const char *text)
{
    return string_of(text, text ? strnlen(text, MAX_NAME_BYTES) : 0);
}

static void put_record(encoder *e, const command *c, byte_string data)
{
    const uint8_t number = record_number_of(c->kind);
    e->next.command = *c;
    e->next.strings[STRING_DATA] = data;
    e->put(e->sink, &number, 1);
    put_changes(e, record_type_numbered(number)->table, (const uint8_t *)&e->next,
                (const uint8_t *)&e->known);
}

static void put_draw(encoder *e, const command *c)
{
    const constant_block vertex = c->draw.vertex_constants, fragment = c->draw.fragment_constants;
    e->next.strings[STRING_VERTEX_CONSTANTS] = string_of(vertex.values, 16ULL * vertex.count);
    e->next.strings[STRING_FRAGMENT_CONSTANTS] = string_of(fragment.values, 16ULL * fragment.count);
    e->next.state = *c->draw.state;
    put_record(e, c, name_of(c->draw.label));
    e->known.state = e->next.state;
}

/* A write past the format's limit goes in pieces, which take no more cycles than the whole. */
static void put_buffer_write(encoder *e, command c)
{
    const write_buffer_command whole = c.write_buffer;
    uint32_t done = 0;
    do {
        const uint32_t bytes = MIN(whole.bytes - done, MAX_WRITE_BYTES);
        c.write_buffer.offset = whole.offset + done;
        put_record(e, &c, string_of((const uint8_t *)whole.data + done, bytes));
        done += bytes;
    } while (done < whole.bytes);
}

static void put_image_write(encoder *e, command c)
{
    write_image_command *write = &c.write_image;
    const image_box box = image_sizes_resolve(e->images, write->id, write->level, write->box);
    const uint32_t pieces = image_box_bytes(box) > MAX_WRITE_BYTES ? box.layers : 1;
    const uint64_t bytes = image_box_bytes(box) / pieces;
    for (uint32_t i = 0; i < pieces; i++) {
        if (pieces > 1)
            write->box = (image_box){box.x, box.y, box.layer + i, box.width, box.height, 1};
        put_record(e, &c, string_of((const uint8_t *)write->pixels + i * bytes, bytes));
    }
}

void encode_name(encoder *e, const char *name)
{
    put_string(e, name_of(name));
}

void encode_command(encoder *e, const command *c)
{
    image_sizes_follow(e->images, c);
    if (c->kind == COMMAND_CREATE_SHADER)
        put_record(e, c, string_of(c->create_shader.text, strlen(c->create_shader.text)));
    else if (c->kind == COMMAND_DRAW)
        put_draw(e, c);
    else if (c->kind == COMMAND_WRITE_BUFFER)
        put_buffer_write(e, *c);
    else if (c->kind == COMMAND_WRITE_IMAGE)
        put_image_write(e, *c);
    else
        put_record(e, c, (byte_string){0});
}
