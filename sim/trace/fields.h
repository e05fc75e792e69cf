/* The numbers that a trace gives to commands, their fields and the values of enums. Writer and
 * reader both go by these tables, so neither depends on how C lays out or numbers anything. */
#pragma once

#include "pipeline/command/command.h"

/* What a command's pointers lead to. Texts have no NUL in the file. */
typedef struct {
    const void *data;
    uint64_t size;
} byte_string;

enum { STRING_DATA, STRING_VERTEX_CONSTANTS, STRING_FRAGMENT_CONSTANTS, RECORD_STRINGS };

/* A command as the file has it. A record lists the fields that differ from zero, except that the
 * state carries over from one draw to the next. */
typedef struct {
    command command;
    byte_string strings[RECORD_STRINGS];
    draw_state state;
} trace_record;

typedef enum { FIELD_NUMBER, FIELD_FLAG, FIELD_CHOICE, FIELD_GROUP, FIELD_STRING } field_type;

/* The file holds a value's place in this list. */
typedef struct {
    const uint32_t *values;
    uint32_t count;
} choice_list;

typedef struct field_table field_table;

typedef struct {
    const char *name;
    field_type type;
    uint32_t offset, size; /* of one element */
    uint32_t count;
    union {
        const choice_list *choices;
        const field_table *group;
        uint32_t most_bytes;
    };
} field;

/* By number, from 1. */
struct field_table {
    const field *fields;
    uint32_t limit;
};

typedef struct {
    const char *name;
    command_kind kind;
    const field_table *table; /* with offsets into a trace_record */
} record_type;

/* As the format's description has it. */
const char *field_name(const field *f);

/* NULL for an unknown number. */
const record_type *record_type_numbered(uint32_t number);
uint32_t record_number_of(command_kind kind);
