/* The scalar instructions that the assembler writes and the executor runs. */
#pragma once

#include "pipeline/shader/opcodes.h"
#include "pipeline/shader/warp.h"

#define SIGN_BIT 0x80000000u

enum { MAX_SOURCES = 3 };

typedef enum { OPERAND_IMMEDIATE, OPERAND_CONSTANT, OPERAND_REGISTER } operand_file;

/* Its value is the word at `index` (zero for an immediate), without its sign if `absolute`, and
 * then with `flip` toggled. So `flip` holds both a negation and an immediate's bits. */
typedef struct {
    uint32_t flip;
    uint16_t index;
    uint8_t file; /* operand_file */
    bool absolute;
} operand;

/* What happens to a result on its way to the register. */
enum {
    FINISH_SATURATE = 1,
    FINISH_PLAIN_NAN = 2, /* its bits are read, and compilers differ in which NaN they pass on */
    FINISH_MASKED = 4,    /* inactive lanes keep their values */
};

typedef union {
    struct {
        uint32_t index;
        uint32_t vertex; /* LINEAR_WEIGHT: 1 or 2 */
    } varying;
    struct {
        uint32_t depth;  /* of the construct that it belongs to */
        uint32_t target; /* where to go on if no lane is active; ENDLOOP: if any is */
    } branch;
    struct {
        int32_t offset;         /* added to the index */
        uint32_t length;        /* indices from here on read zero and write nothing */
        uint32_t first;         /* arrays: the register of element 0 */
        register_id results[4]; /* LOAD_CONSTANT */
    } indexed;
    texture_operands texture;
} instruction_detail;

typedef struct instruction {
    uint8_t form; /* the executor's way to run it */
    uint8_t opcode;
    uint8_t finish; /* FINISH_ bits */
    register_id result;
    operand sources[MAX_SOURCES];
    instruction_detail detail;
} instruction;

/* The fastest form that can run an otherwise complete instruction. */
uint8_t instruction_form(const instruction *in);

/* An arithmetic opcode's result for one lane, exactly as a warp computes it. */
uint32_t instruction_evaluate(opcode op, uint8_t finish, const uint32_t sources[MAX_SOURCES]);
