/* What each component of each TGSI register holds, as lowering walks through a shader.
 *
 * A write only notes the operand, which is how copies vanish. Inside control flow, the notes reach
 * variables at the next branch, and are forgotten at the end of their scope. */
#pragma once

#include "pipeline/shader/assembler/builder.h"

/* What a fragment shader's inputs share, kept like a register of the file FILE_DERIVED. */
enum { FILE_DERIVED = FILE_ADDR + 1, STORED_FILES };

typedef struct {
    ir_operand content; /* if `known` */
    value_id variable;  /* while a construct that writes the slot is open */
    bool known, unsaved;
} slot;

typedef LIST(slot *) slot_list;

typedef struct {
    const tgsi_shader *shader;
    ir_program *ir;
    slot *slots[STORED_FILES];
    uint32_t *array_starts; /* by array number: its first register */
    slot_list noted;        /* within the open constructs, innermost last */
    slot_list unsaved, with_variables;
    uint32_t scope_starts[MAX_SHADER_NESTING]; /* in `noted` */
    uint32_t depth;
} storage;

storage storage_create(const tgsi_shader *shader, ir_program *ir);
void storage_free(storage *st);

static inline slot *storage_slot(const storage *st, uint32_t file, uint32_t index,
                                 uint32_t component)
{
    return &st->slots[file][4 * index + component];
}

/* Notes what a slot holds, until the present scope ends. */
void storage_note(storage *st, slot *place, ir_operand content);

/* The address that an indirect register adds to its index; otherwise 0. */
ir_operand storage_address(storage *st, const tgsi_register *reg);

/* For OUT, TEMP and ADDR. */
ir_operand storage_read(storage *st, const tgsi_register *reg, uint32_t component);
void storage_write(storage *st, const tgsi_register *reg, const ir_operand components[4]);

/* Call one of these ahead of each flow node. */
void storage_save(storage *st);
void storage_open_construct(storage *st, const tgsi_statement *opener);
void storage_end_scope(storage *st);
void storage_close_construct(storage *st);

/* fragment_inputs.c */
ir_operand storage_read_input(storage *st, uint32_t index, uint32_t component);
