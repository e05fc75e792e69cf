/* A user's design under Verilator. It is translated in every run, and compiled only if the C++ is
 * new, so no edit can go unnoticed, wherever its file lies. */
#pragma once

#include "rtl_model/bridge/bridge.h"
#include "sim/cosim/dut/ports.h"
#include "sim/cosim/workshop.h"

typedef struct {
    const char *top;
    char *folder;                    /* of the port map */
    GArray *ports;                   /* of dut_port */
    const port_bridge_table *bridge; /* once it is compiled */

    workshop shop;
    int lock;
    GPtrArray *links; /* a name in the workshop, then the user's, and so on */
} dut_design;

/* Reads the keys top, sources, include, defines and parameters. The nodes must outlive it. */
dut_design *dut_design_translate(const yaml_node *root, GError **error);
bool dut_design_compile(dut_design *d, GError **error);
void dut_design_free(dut_design *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dut_design, dut_design_free)

/* A message of Verilator's or of the model's, with the names that the user knows. The caller frees
 * it. */
char *dut_design_message(const dut_design *d, const char *message);

/* The path that a node names, from the folder of the node's file. The caller frees it. */
char *dut_path_named(const yaml_node *node);
