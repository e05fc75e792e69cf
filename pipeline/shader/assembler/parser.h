/* The parts of the TGSI parser. */
#pragma once

#include "pipeline/shader/assembler/scanner.h"
#include "pipeline/shader/assembler/tgsi.h"

extern const char *const file_names[];

/* declarations.c: what follows the words DCL, IMM and PROPERTY. */
void parse_declaration(scanner *s, tgsi_shader *shader);
void parse_immediate(scanner *s, tgsi_shader *shader);
void parse_property(scanner *s, tgsi_shader *shader);
texture_target parse_texture_target(scanner *s);

/* operands.c */
/* A file's name and the bracket that opens its index; also the buffer of CONST[0][n]. */
tgsi_file parse_file(scanner *s);
uint32_t parse_index(scanner *s, const tgsi_shader *shader, tgsi_file file);
uint8_t parse_mask(scanner *s);
tgsi_register parse_destination(scanner *s, tgsi_shader *shader);
tgsi_register parse_source(scanner *s, tgsi_shader *shader);
uint32_t parse_sampler(scanner *s, tgsi_shader *shader);
