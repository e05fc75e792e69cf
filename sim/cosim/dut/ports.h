/* A design's ports, as Verilator declares them, and the bits of them that a port map names. */
#pragma once

#include "sim/util/yaml.h"

/* Newer Verilators do not tell the direction of an unpacked array. */
typedef enum { PORT_INPUT = 1, PORT_OUTPUT = 2, PORT_EITHER = 3 } port_direction;

/* Each element of an unpacked array is a port, such as "x[0]". */
typedef struct {
    char *name, *member; /* in Verilog and in C++ */
    port_direction direction;
    uint32_t lsb, width;
} dut_port;

/* Returns an array of dut_port, from the text of the top's C++ header. */
GArray *dut_ports_parse(const char *header);

static inline const dut_port *dut_port_at(const GArray *ports, size_t index)
{
    return (const dut_port *)ports->data + index;
}

/* Bits of one port, counted from its lowest. A width of 0 means that the map names none. */
typedef struct {
    uint32_t port, offset, width;
    bool inverted;
} dut_wire;

/* Reads PORT, PORT[BIT] or PORT[HIGH:LOW], each perhaps after a ~ or as {port: ..., active: low}.
 * A NULL node leaves the wire as it is. */
bool dut_wire_read(const GArray *ports, const yaml_node *node, port_direction wanted,
                   dut_wire *wire, GError **error);

/* As the map would name it, without any ~. The caller frees it. */
char *dut_wire_name(const GArray *ports, dut_wire wire);

/* Sets "FILE:LINE: KEY: cause", and lists the ports. Returns false. */
bool dut_port_error(GError **error, const GArray *ports, const yaml_node *node, const char *format,
                    ...) G_GNUC_PRINTF(4, 5);

/* Appends "a, b[15:0], ..." */
void dut_ports_append(GString *text, const GArray *ports, port_direction direction);
