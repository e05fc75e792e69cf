/* What the readers of a port map's sections share. */
#pragma once

#include "sim/cosim/dut/map.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Bits of an input that have been given a meaning. */
typedef struct {
    dut_wire wire;
    const char *key;
    uint32_t line;
} map_driver;

typedef struct {
    dut_map *map;
    const yaml_node *root;
    GArray *driven; /* of map_driver */
    bool *is_named; /* by port */
    GError **error;
} map_reader;

/* Each takes a NULL node, as YAML's readers do. A `width` of 0 allows any. */
bool map_read_wire(map_reader *r, const yaml_node *node, port_direction way, uint32_t width,
                   dut_wire *wire);
bool map_read_condition(map_reader *r, const yaml_node *node, dut_condition *condition);

/* Fails unless the wire has from `least` to `most` bits. `reason` may be empty. */
bool map_check_width(map_reader *r, const yaml_node *node, dut_wire wire, uint32_t least,
                     uint32_t most, const char *reason);

/* Fails unless the wire is as wide as the format says, and no wider than 64. */
bool map_check_format(map_reader *r, const yaml_node *node, dut_wire wire, dut_format format);

/* The value of a key that must be there, or NULL after an error. */
const yaml_node *map_require(map_reader *r, const yaml_node *mapping, const char *key);

bool map_read_constants(map_reader *r, const yaml_node *node);
void map_list_unmapped(map_reader *r);

bool map_read_input(map_reader *r, const yaml_node *node);
bool map_read_output(map_reader *r, const yaml_node *node);
