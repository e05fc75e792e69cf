/* Parses a shader line by line, and checks that its control flow nests. */
#include "pipeline/shader/assembler/parser.h"

#include <stdlib.h>
#include <string.h>

#define OPCODE_NAME(name, ...) #name,
/* The words that can start a line: the opcodes, in order, and then the declarations. */
static const char *const statement_names[] = {TGSI_OPCODES(OPCODE_NAME) "DCL", "IMM", "PROPERTY",
                                              NULL};
enum { WORD_DCL = OP_END + 1, WORD_IMM, WORD_PROPERTY };

typedef struct {
    uint32_t opener; /* a statement */
    bool has_else;
} open_construct;

typedef struct {
    scanner scanner;
    tgsi_shader *shader;
    open_construct open[MAX_SHADER_NESTING];
    uint32_t depth, loop_depth;
    bool ended;
} parser;

static noreturn void fail_unclosed(parser *p, const char *found)
{
    const tgsi_statement *opener = &p->shader->statements.items[p->open[p->depth - 1].opener];
    scan_fail(&p->scanner, "the %s on line %u needs its %s before %s",
              statement_names[opener->opcode], opener->line,
              opener->opcode == OP_BGNLOOP ? "ENDLOOP" : "ENDIF", found);
}

/* The innermost construct, which `op` must belong to. */
static open_construct *construct_of(parser *p, opcode op)
{
    const bool wants_loop = op == OP_ENDLOOP;
    if (!p->depth)
        scan_fail(&p->scanner, "%s without %s", statement_names[op], wants_loop ? "BGNLOOP" : "IF");
    open_construct *innermost = &p->open[p->depth - 1];
    if (wants_loop != (p->shader->statements.items[innermost->opener].opcode == OP_BGNLOOP))
        fail_unclosed(p, statement_names[op]);
    return innermost;
}

static void check_nesting(parser *p, opcode op)
{
    const uint32_t here = p->shader->statements.count;
    switch (op) {
    case OP_IF:
    case OP_UIF:
    case OP_BGNLOOP:
        if (p->depth == MAX_SHADER_NESTING)
            scan_fail(&p->scanner, "IFs and loops nest at most %d deep", MAX_SHADER_NESTING);
        p->open[p->depth++] = (open_construct){.opener = here};
        p->loop_depth += op == OP_BGNLOOP;
        break;
    case OP_ELSE:
        if (construct_of(p, op)->has_else)
            fail_unclosed(p, "another ELSE");
        p->open[p->depth - 1].has_else = true;
        break;
    case OP_ENDIF:
    case OP_ENDLOOP:
        p->shader->statements.items[construct_of(p, op)->opener].closer = here;
        p->depth--;
        p->loop_depth -= op == OP_ENDLOOP;
        break;
    case OP_BRK:
    case OP_CONT:
        if (!p->loop_depth)
            scan_fail(&p->scanner, "%s outside a loop", statement_names[op]);
        break;
    case OP_END:
        if (p->depth)
            fail_unclosed(p, "END");
        p->ended = true;
        break;
    default:
        break;
    }
}

static bool has_destination(opcode op)
{
    return opcode_table[op].kind != KIND_FLOW && opcode_table[op].kind != KIND_EFFECT;
}

static void check_use(parser *p, const tgsi_statement *statement)
{
    const opcode op = statement->opcode;
    const opcode_kind kind = opcode_table[op].kind;
    if (p->shader->stage != SHADER_FRAGMENT &&
        (op == OP_KILL || op == OP_KILL_IF || op == OP_DDX || op == OP_DDY))
        scan_fail(&p->scanner, "%s is only for fragment shaders", statement_names[op]);
    if (statement->saturate &&
        (!has_destination(op) || kind == KIND_INTEGER || kind == KIND_TO_INTEGER))
        scan_fail(&p->scanner, "%s gives no float for _SAT to clamp", statement_names[op]);
    if (p->shader->statements.count == MAX_STATEMENTS)
        scan_fail(&p->scanner, "a shader has at most %d instructions", MAX_STATEMENTS);
}

static void expect_another_operand(scanner *s, opcode op, bool wanted)
{
    if (scan_accept(s, ",") == wanted)
        return;
    if (wanted && !scan_at_end_of_line(s))
        scan_fail_expected(s, "','");
    if (opcode_table[op].kind == KIND_TEXTURE)
        scan_fail(s, "%s takes a destination, a coordinate, %sa sampler and a target",
                  statement_names[op], op == OP_TXD ? "two gradients, " : "");
    const unsigned count = opcode_table[op].source_count;
    scan_fail(s, "%s takes %s%u source%s", statement_names[op],
              has_destination(op) ? "a destination and " : "", count, count == 1 ? "" : "s");
}

static void parse_operands(scanner *s, tgsi_shader *shader, tgsi_statement *statement)
{
    const opcode op = statement->opcode;
    if (has_destination(op))
        statement->destination = parse_destination(s, shader);
    for (uint32_t i = 0; i < opcode_table[op].source_count; i++) {
        if (has_destination(op))
            expect_another_operand(s, op, true);
        statement->sources[i] = parse_source(s, shader);
    }
    if (opcode_table[op].kind == KIND_TEXTURE) {
        expect_another_operand(s, op, true);
        statement->sampler = parse_sampler(s, shader);
        expect_another_operand(s, op, true);
        statement->target = parse_texture_target(s);
    }
    expect_another_operand(s, op, false);
    /* The nesting already says where a branch goes. */
    if (opcode_table[op].kind == KIND_FLOW && scan_accept(s, ":"))
        scan_integer(s, "label", 0, UINT32_MAX);
}

static void parse_instruction(parser *p, opcode op, bool saturate)
{
    tgsi_statement statement = {.opcode = op, .saturate = saturate, .line = p->scanner.line};
    check_use(p, &statement);
    check_nesting(p, op);
    parse_operands(&p->scanner, p->shader, &statement);
    LIST_APPEND(p->shader->statements, statement);
}

static bool strip_suffix(char *word, const char *suffix)
{
    const size_t length = strlen(word);
    if (length <= strlen(suffix) || strcmp(word + length - strlen(suffix), suffix) != 0)
        return false;
    word[length - strlen(suffix)] = '\0';
    return true;
}

static void parse_statement(parser *p)
{
    scanner *s = &p->scanner;
    if (scan_at_digit(s)) {
        scan_integer(s, "label", 0, UINT32_MAX);
        scan_expect(s, ":");
    }
    char word[WORD_BYTES];
    scan_word(s, "opcode", word);
    strip_suffix(word, "_PRECISE"); /* all arithmetic is */
    const bool saturate = strip_suffix(word, "_SAT");
    const uint32_t found = scan_look_up(s, "opcode", word, statement_names);
    if (found == WORD_DCL)
        parse_declaration(s, p->shader);
    else if (found == WORD_IMM)
        parse_immediate(s, p->shader);
    else if (found == WORD_PROPERTY)
        parse_property(s, p->shader);
    else
        parse_instruction(p, found, saturate);
    scan_end_of_line(s);
}

static shader_stage parse_header(scanner *s)
{
    static const char *const stages[] = {"VERT", "FRAG", NULL};
    if (scan_accept(s, "\xFF\xFE") || scan_accept(s, "\xFE\xFF"))
        scan_fail(s, "the shader is in UTF-16: save it as UTF-8");
    scan_accept(s, "\xEF\xBB\xBF");
    if (!scan_statement(s))
        scan_fail(s, "the shader is empty");
    if (scan_accept_word(s, "DCL") || scan_accept_word(s, "PROPERTY"))
        scan_fail(s, "a shader starts with a line that says VERT or FRAG");
    const shader_stage stage = scan_choice(s, "shader stage", stages);
    scan_end_of_line(s);
    return stage;
}

static void parse_shader(parser *p)
{
    scanner *s = &p->scanner;
    p->shader->stage = parse_header(s);
    while (!p->ended && scan_statement(s))
        parse_statement(p);
    if (p->depth)
        fail_unclosed(p, "the end of the text");
    if (!p->ended)
        scan_fail(s, "the shader has no END");
    if (scan_statement(s))
        scan_fail_expected(s, "nothing after END");
}

bool tgsi_parse(const char *text, tgsi_shader *shader, assembly_error *error)
{
    parser p = {.scanner = {.next = text, .line = 1, .error = error}, .shader = shader};
    if (setjmp(p.scanner.failure))
        return false;
    parse_shader(&p);
    return true;
}

void tgsi_free(tgsi_shader *shader)
{
    for (int file = 0; file < FILE_COUNT; file++)
        free(shader->files[file].items);
    free(shader->arrays.items);
    free(shader->statements.items);
}
