#include "sim/trace/decoder.h"

#include <inttypes.h>

void decoder_init(trace_decoder *d, chunk_reader *chunks)
{
    *d = (trace_decoder){.chunks = chunks, .images = image_sizes_new()};
    for (int i = 0; i < RECORD_STRINGS; i++)
        d->storage[i] = g_byte_array_sized_new(1);
}

void decoder_clear(trace_decoder *d)
{
    for (int i = 0; i < RECORD_STRINGS; i++)
        g_byte_array_unref(d->storage[i]);
    g_hash_table_unref(d->images);
    g_free(d->origin);
}

/* Memory is taken as the bytes come, not on the word of the file. A NUL follows them. */
static bool take_string(trace_decoder *d, const char *name, uint32_t most, byte_string *string,
                        GError **error)
{
    chunk_reader *chunks = d->chunks;
    GByteArray *storage = g_byte_array_set_size(d->storage[string - d->record.strings], 0);
    uint32_t size;
    if (!chunk_reader_take(chunks, &size, 4, error))
        return false;
    if (size > most)
        return input_error(error, NULL, 0, "'%s' has %u bytes, and the limit is %u", name, size,
                           most);
    while (storage->len < size) {
        if (!chunk_reader_refill(chunks, error))
            return false;
        const size_t piece = MIN(size - storage->len, (size_t)(chunks->end - chunks->next));
        g_byte_array_append(storage, chunks->next, piece);
        chunks->next += piece;
    }
    *string = (byte_string){g_byte_array_append(storage, &(uint8_t){0}, 1)->data, size};
    return true;
}

static bool take_number(trace_decoder *d, const field *f, uint8_t *place, GError **error)
{
    const uint32_t most = f->type == FIELD_CHOICE ? f->choices->count - 1
                          : f->type == FIELD_FLAG ? 1
                                                  : UINT32_MAX >> (32 - 8 * f->size);
    uint32_t value;
    if (!chunk_reader_take(d->chunks, &value, 4, error))
        return false;
    if (value > most)
        return input_error(error, NULL, 0, "'%s' is %u, and goes up to %u", field_name(f), value,
                           most);
    memcpy(place, f->type == FIELD_CHOICE ? &f->choices->values[value] : &value, f->size);
    return true;
}

static bool take_fields(trace_decoder *d, const char *owner, const field_table *table,
                        uint8_t *base, GError **error)
{
    for (uint8_t number, index; chunk_reader_take(d->chunks, &number, 1, error);) {
        if (!number)
            return true;
        if (number >= table->limit)
            return input_error(error, NULL, 0, "'%s' has no field %u", owner, number);
        const field *f = &table->fields[number];
        if (!chunk_reader_take(d->chunks, &index, 1, error))
            return false;
        if (index >= f->count)
            return input_error(error, NULL, 0, "'%s' has no element %u", field_name(f), index);
        uint8_t *place = base + f->offset + (size_t)index * f->size;
        if (!(f->type == FIELD_GROUP ? take_fields(d, field_name(f), f->group, place, error)
              : f->type == FIELD_STRING
                  ? take_string(d, f->name, f->most_bytes, (byte_string *)place, error)
                  : take_number(d, f, place, error)))
            return false;
    }
    return false;
}

/* One that is left out stays NULL. */
static bool attach_text(byte_string string, const char **text, GError **error)
{
    *text = string.data;
    return !*text || strlen(*text) == string.size ||
           input_error(error, NULL, 0, "a text holds a NUL");
}

static bool attach_constants(byte_string string, constant_block *block, GError **error)
{
    *block = (constant_block){string.data, string.size / 16};
    return string.size % 16 == 0 ||
           input_error(error, NULL, 0, "constants take 16 bytes each, but there are %" PRIu64,
                       string.size);
}

static bool attach_pixels(trace_decoder *d, write_image_command *write, GError **error)
{
    const uint64_t given = d->record.strings[STRING_DATA].size;
    const uint64_t needed =
        image_box_bytes(image_sizes_resolve(d->images, write->id, write->level, write->box));
    write->pixels = d->storage[STRING_DATA]->data;
    /* The GPU has better words for an image or a level that is missing. */
    return given == needed || !needed ||
           input_error(error, NULL, 0, "the box takes %" PRIu64 " bytes, but 'pixels' has %" PRIu64,
                       needed, given);
}

/* A read is replayed for the wait that it causes, and gets no place for its results. */
static bool attach_strings(trace_decoder *d, command *c, GError **error)
{
    const byte_string *strings = d->record.strings;
    switch (c->kind) {
    case COMMAND_CREATE_SHADER:
        return attach_text(strings[STRING_DATA], &c->create_shader.text, error);
    case COMMAND_WRITE_BUFFER:
        c->write_buffer.data = d->storage[STRING_DATA]->data;
        c->write_buffer.bytes = strings[STRING_DATA].size;
        return true;
    case COMMAND_WRITE_IMAGE:
        return attach_pixels(d, &c->write_image, error);
    case COMMAND_DRAW:
        c->draw.state = &d->record.state;
        return attach_text(strings[STRING_DATA], &c->draw.label, error) &&
               attach_constants(strings[STRING_VERTEX_CONSTANTS], &c->draw.vertex_constants,
                                error) &&
               attach_constants(strings[STRING_FRAGMENT_CONSTANTS], &c->draw.fragment_constants,
                                error);
    default:
        return true;
    }
}

bool decoder_start(trace_decoder *d, GError **error)
{
    chunk_reader_rewind(d->chunks);
    g_hash_table_remove_all(d->images);
    memset(&d->record, 0, sizeof d->record);
    d->type = NULL;
    byte_string *origin = &d->record.strings[STRING_DATA];
    if (!take_string(d, "origin", MAX_NAME_BYTES, origin, error))
        return false;
    if (!d->origin)
        d->origin = g_strdup(origin->data);
    return true;
}

const command *decoder_next(trace_decoder *d, GError **error)
{
    command *c = &d->record.command;
    if (d->type)
        image_sizes_follow(d->images, c);
    d->type = NULL;
    memset(&d->record, 0, offsetof(trace_record, state));
    uint8_t number;
    if (!chunk_reader_take(d->chunks, &number, 1, error))
        return NULL;
    d->type = record_type_numbered(number);
    if (!d->type) {
        input_error(error, NULL, 0, "there is no command numbered %u", number);
        return NULL;
    }
    c->kind = d->type->kind;
    return take_fields(d, d->type->name, d->type->table, (uint8_t *)&d->record, error) &&
                   attach_strings(d, c, error)
               ? c
               : NULL;
}
