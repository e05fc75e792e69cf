#include "sim/trace/writer.h"

#include "sim/trace/chunk_writer.h"
#include "sim/trace/fields.h"
#include "sim/trace/format.h"
#include "sim/trace/image_sizes.h"
#include "sim/trace/reader.h"
#include "sim/util/file.h"

struct rtrace_writer {
    chunk_writer *chunks;
    image_sizes *images;
    trace_record next, known; /* what is to be said, and what a reader has without it */
};

static void put_key(rtrace_writer *w, uint32_t number, uint32_t index)
{
    chunk_writer_put(w->chunks, (uint8_t[]){number, index}, 2);
}

static void put_string(rtrace_writer *w, byte_string string)
{
    chunk_writer_put(w->chunks, &(uint32_t){string.size}, 4);
    chunk_writer_put(w->chunks, string.data, string.size);
}

/* An accepted command can hold a value without a name only where nothing reads it. */
static uint32_t place_of(const choice_list *choices, uint32_t value)
{
    for (uint32_t i = 0; i < choices->count; i++)
        if (choices->values[i] == value)
            return i;
    return 0;
}

static void put_changes(rtrace_writer *w, const field_table *table, const uint8_t *next,
                        const uint8_t *known);

static void put_value(rtrace_writer *w, const field *f, const uint8_t *next, const uint8_t *known)
{
    if (f->type == FIELD_GROUP) {
        put_changes(w, f->group, next, known);
    } else if (f->type == FIELD_STRING) {
        put_string(w, *(const byte_string *)next);
    } else {
        uint32_t value = 0;
        memcpy(&value, next, f->size);
        value = f->type == FIELD_CHOICE ? place_of(f->choices, value) : value;
        chunk_writer_put(w->chunks, &value, 4);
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

static void put_changes(rtrace_writer *w, const field_table *table, const uint8_t *next,
                        const uint8_t *known)
{
    for (uint32_t number = 1; number < table->limit; number++) {
        const field *f = &table->fields[number];
        if (f->count > 1 && !differs(f, next + f->offset, known + f->offset, f->count))
            continue;
        for (size_t i = 0, at = f->offset; i < f->count; i++, at += f->size)
            if (differs(f, next + at, known + at, 1)) {
                put_key(w, number, i);
                put_value(w, f, next + at, known + at);
            }
    }
    chunk_writer_put(w->chunks, &(uint8_t){0}, 1);
}

static byte_string string_of(const void *data, uint64_t size)
{
    return (byte_string){size ? data : NULL, size};
}

static byte_string name_of(const char *text)
{
    return string_of(text, text ? strnlen(text, MAX_NAME_BYTES) : 0);
}

static void put_record(rtrace_writer *w, const command *c, byte_string data)
{
    const uint8_t number = record_number_of(c->kind);
    w->next.command = *c;
    w->next.strings[STRING_DATA] = data;
    chunk_writer_put(w->chunks, &number, 1);
    put_changes(w, record_type_numbered(number)->table, (const uint8_t *)&w->next,
                (const uint8_t *)&w->known);
}

static void put_draw(rtrace_writer *w, const command *c)
{
    const constant_block vertex = c->draw.vertex_constants, fragment = c->draw.fragment_constants;
    w->next.strings[STRING_VERTEX_CONSTANTS] = string_of(vertex.values, 16ULL * vertex.count);
    w->next.strings[STRING_FRAGMENT_CONSTANTS] = string_of(fragment.values, 16ULL * fragment.count);
    w->next.state = *c->draw.state;
    put_record(w, c, name_of(c->draw.label));
    w->known.state = w->next.state;
}

/* A write past the format's limit goes in pieces, which take no more cycles than the whole. */
static void put_buffer_write(rtrace_writer *w, command c)
{
    const write_buffer_command whole = c.write_buffer;
    uint32_t done = 0;
    do {
        const uint32_t bytes = MIN(whole.bytes - done, MAX_WRITE_BYTES);
        c.write_buffer.offset = whole.offset + done;
        put_record(w, &c, string_of((const uint8_t *)whole.data + done, bytes));
        done += bytes;
    } while (done < whole.bytes);
}

static void put_image_write(rtrace_writer *w, command c)
{
    write_image_command *write = &c.write_image;
    const image_box box = image_sizes_resolve(w->images, write->id, write->level, write->box);
    const uint32_t pieces = image_box_bytes(box) > MAX_WRITE_BYTES ? box.layers : 1;
    const uint64_t bytes = image_box_bytes(box) / pieces;
    for (uint32_t i = 0; i < pieces; i++) {
        if (pieces > 1)
            write->box = (image_box){box.x, box.y, box.layer + i, box.width, box.height, 1};
        put_record(w, &c, string_of((const uint8_t *)write->pixels + i * bytes, bytes));
    }
}

static bool put_shader(rtrace_writer *w, const command *c, GError **error)
{
    const byte_string text = string_of(c->create_shader.text, strlen(c->create_shader.text));
    if (text.size > MAX_SHADER_BYTES)
        return input_error(error, NULL, 0, "a trace cannot hold a shader of more than %d MiB",
                           MAX_SHADER_BYTES >> 20);
    put_record(w, c, text);
    return chunk_writer_check(w->chunks, error);
}

bool rtrace_write(rtrace_writer *w, const command *c, GError **error)
{
    image_sizes_follow(w->images, c);
    if (c->kind == COMMAND_CREATE_SHADER)
        return put_shader(w, c, error);
    if (c->kind == COMMAND_DRAW)
        put_draw(w, c);
    else if (c->kind == COMMAND_WRITE_BUFFER)
        put_buffer_write(w, *c);
    else if (c->kind == COMMAND_WRITE_IMAGE)
        put_image_write(w, *c);
    else
        put_record(w, c, (byte_string){0});
    return c->kind == COMMAND_END_FRAME ? chunk_writer_end_frame(w->chunks, error)
                                        : chunk_writer_check(w->chunks, error);
}

bool rtrace_tap(void *writer, const command *c, GError **error)
{
    return rtrace_write(writer, c, error);
}

rtrace_writer *rtrace_writer_open(const char *path, const char *origin, GError **error)
{
    if (file_has_contents(path) && !is_rtrace(path)) {
        input_error(error, path, 0, "the trace would replace this file, which is no trace");
        return NULL;
    }
    chunk_writer *chunks = chunk_writer_open(path, error);
    if (!chunks)
        return NULL;
    g_autoptr(rtrace_writer) w = g_new0(rtrace_writer, 1);
    w->chunks = chunks;
    w->images = image_sizes_new();
    put_string(w, name_of(origin));
    return chunk_writer_check(chunks, error) ? g_steal_pointer(&w) : NULL;
}

void rtrace_writer_hold_back(rtrace_writer *w)
{
    chunk_writer_hold_back(w->chunks);
}

bool rtrace_writer_finish(rtrace_writer *w, GError **error)
{
    return chunk_writer_finish(w->chunks, error);
}

void rtrace_writer_free(rtrace_writer *w)
{
    if (!w)
        return;
    chunk_writer_free(w->chunks);
    g_hash_table_unref(w->images);
    g_free(w);
}
