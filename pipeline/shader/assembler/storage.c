#include "pipeline/shader/assembler/storage.h"

#include <stdlib.h>

#include "pipeline/kernel/allocate.h"

/* An array takes a run of registers for each of its four components. */
static uint32_t *place_arrays(const tgsi_shader *shader, ir_program *ir)
{
    uint32_t *starts = allocate(shader->arrays.count, sizeof *starts);
    for (uint32_t i = 0; i < shader->arrays.count; i++) {
        starts[i] = ir->array_registers;
        if (shader->arrays.items[i].indexed)
            ir->array_registers += 4 * shader->arrays.items[i].length;
    }
    return starts;
}

storage storage_create(const tgsi_shader *shader, ir_program *ir)
{
    storage st = {.shader = shader, .ir = ir, .array_starts = place_arrays(shader, ir)};
    for (uint32_t file = 0; file < STORED_FILES; file++) {
        const uint32_t count = file == FILE_DERIVED ? 4 : 4 * shader->files[file].count;
        st.slots[file] = allocate(count, sizeof(slot));
        for (uint32_t i = 0; i < count; i++)
            st.slots[file][i].known = file != FILE_IN && file != FILE_DERIVED;
    }
    return st;
}

void storage_free(storage *st)
{
    for (uint32_t file = 0; file < STORED_FILES; file++)
        free(st->slots[file]);
    free(st->array_starts);
    free(st->noted.items);
    free(st->unsaved.items);
    free(st->with_variables.items);
}

void storage_note(storage *st, slot *place, ir_operand content)
{
    place->content = content;
    place->known = true;
    if (st->depth)
        LIST_APPEND(st->noted, place);
}

static ir_operand read_slot(storage *st, slot *place)
{
    if (!place->known) {
        const ir_node get = {.opcode = OP_GET, .sources = {value_operand(place->variable)}};
        storage_note(st, place, build_result(st->ir, get));
    }
    return place->content;
}

static void write_slot(storage *st, slot *place, ir_operand content)
{
    storage_note(st, place, content);
    if (place->variable && !place->unsaved) {
        place->unsaved = true;
        LIST_APPEND(st->unsaved, place);
    }
}

ir_operand storage_address(storage *st, const tgsi_register *reg)
{
    return reg->indirect ? read_slot(st, &st->slots[FILE_ADDR][reg->address]) : NO_OPERAND;
}

static bool is_element(const storage *st, const tgsi_register *reg)
{
    return reg->array && st->shader->arrays.items[reg->array].indexed;
}

static ir_node element_access(storage *st, opcode op, const tgsi_register *reg, uint32_t component)
{
    const tgsi_array *array = &st->shader->arrays.items[reg->array];
    return (ir_node){
        .opcode = op,
        .sources = {storage_address(st, reg)},
        .detail.indexed = {.offset = reg->index - (int32_t)array->first,
                           .length = array->length,
                           .first = st->array_starts[reg->array] + component * array->length},
    };
}

ir_operand storage_read(storage *st, const tgsi_register *reg, uint32_t component)
{
    if (is_element(st, reg))
        return build_result(st->ir, element_access(st, OP_LOAD_ELEMENT, reg, component));
    return read_slot(st, storage_slot(st, reg->file, (uint32_t)reg->index, component));
}

void storage_write(storage *st, const tgsi_register *reg, const ir_operand components[4])
{
    for (uint32_t c = 0; c < 4; c++) {
        if (!(reg->mask >> c & 1))
            continue;
        if (is_element(st, reg)) {
            ir_node store = element_access(st, OP_STORE_ELEMENT, reg, c);
            store.sources[1] = components[c];
            build_node(st->ir, store);
        } else {
            write_slot(st, storage_slot(st, reg->file, (uint32_t)reg->index, c), components[c]);
        }
    }
}

static void set_variable(storage *st, const slot *place, uint8_t finish)
{
    build_node(st->ir, (ir_node){.opcode = OP_SET,
                                 .finish = finish,
                                 .results = {place->variable},
                                 .sources = {place->content}});
}

void storage_save(storage *st)
{
    for (uint32_t i = 0; i < st->unsaved.count; i++) {
        set_variable(st, st->unsaved.items[i], FINISH_MASKED);
        st->unsaved.items[i]->unsaved = false;
    }
    st->unsaved.count = 0;
}

/* Readies the slots of one destination inside a construct that is about to open. */
static void expect_write(storage *st, const tgsi_register *reg, bool in_loop)
{
    for (uint32_t c = 0; c < 4; c++) {
        if (!(reg->mask >> c & 1) || is_element(st, reg))
            continue;
        slot *place = storage_slot(st, reg->file, (uint32_t)reg->index, c);
        if (!place->variable) {
            place->variable = build_value(st->ir);
            set_variable(st, place, 0);
            LIST_APPEND(st->with_variables, place);
            /* Reading the variable instead lets it take over the value's register. */
            place->known = !ir_plain_value_of(&place->content);
        }
        /* A later iteration must see this write, even where it reads the slot ahead of it. */
        if (in_loop)
            place->known = false;
    }
}

void storage_open_construct(storage *st, const tgsi_statement *opener)
{
    const bool is_loop = opener->opcode == OP_BGNLOOP;
    const tgsi_statement *closer = &st->shader->statements.items[opener->closer];
    storage_save(st);
    if (is_loop || st->depth == 0)
        for (const tgsi_statement *inside = opener; inside < closer; inside++)
            expect_write(st, &inside->destination, is_loop);
    st->scope_starts[st->depth++] = st->noted.count;
}

void storage_end_scope(storage *st)
{
    storage_save(st);
    while (st->noted.count > st->scope_starts[st->depth - 1])
        st->noted.items[--st->noted.count]->known = false;
}

void storage_close_construct(storage *st)
{
    storage_end_scope(st);
    if (--st->depth)
        return;
    /* Nothing writes these variables again, so from here on they are ordinary values. */
    for (uint32_t i = 0; i < st->with_variables.count; i++) {
        slot *place = st->with_variables.items[i];
        *place = (slot){.content = value_operand(place->variable), .known = true};
    }
    st->with_variables.count = 0;
}
