/* A Verilated module `bench`, loaded from a shared library. Its ports are
 *
 *     input logic clk_i, rst_ni;  input logic [32 I - 1:0] in_i;  output logic [32 O - 1:0] out_o;
 *
 * with I and O at least 3. It registers in_i before use, so a cycle needs one evaluation. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct verilated_model verilated_model;

/* A new instance, just out of reset. */
verilated_model *verilated_model_open(const char *library, GError **error);
void verilated_model_close(verilated_model *m);

/* The words of in_i and out_o, lowest first. They stay in place. */
uint32_t *verilated_model_inputs(verilated_model *m);
const uint32_t *verilated_model_outputs(const verilated_model *m);

/* A rising edge, which ends one cycle and starts the next with the inputs as they are. Returns
 * NULL, or why the model can go no further: a failed assertion, a $finish, logic that never
 * settles. */
const char *verilated_model_step(verilated_model *m);
