/* One running copy of a design, whose ports are read and written in place. */
#pragma once

#include "pipeline/kernel/simd.h"
#include "rtl_model/verilated_model.h"
#include "sim/cosim/dut/design.h"
#include "sim/cosim/dut/map.h"

/* A wire of at most 64 bits, at its address. Loads and stores have the sizes that the model's own
 * have, since the host is slow to forward any other. */
typedef struct {
    void *at;
    uint32_t bytes; /* 0 if it spans words of a wide port */
    uint32_t shift;
    uint64_t mask, flip;
} dut_pin;

uint64_t pin_read_wide(const dut_pin *pin);
void pin_write_wide(const dut_pin *pin, uint64_t bits);

ALWAYS_INLINE uint64_t pin_read(const dut_pin *pin)
{
    const uint64_t bits = pin->bytes == 1   ? (uint64_t) * (const uint8_t *)pin->at >> pin->shift
                          : pin->bytes == 2 ? (uint64_t) * (const uint16_t *)pin->at >> pin->shift
                          : pin->bytes == 4 ? *(const uint32_t *)pin->at >> pin->shift
                          : pin->bytes == 8 ? *(const uint64_t *)pin->at >> pin->shift
                                            : pin_read_wide(pin);
    return (bits & pin->mask) ^ pin->flip;
}

ALWAYS_INLINE void pin_write(const dut_pin *pin, uint64_t value)
{
    const uint64_t bits = (value & pin->mask) ^ pin->flip;
#define MERGE(type)     \
    (*(type *)pin->at = \
         (type)((*(type *)pin->at & ~(pin->mask << pin->shift)) | bits << pin->shift))
    if (pin->bytes == 1)
        MERGE(uint8_t);
    else if (pin->bytes == 2)
        MERGE(uint16_t);
    else if (pin->bytes == 4)
        MERGE(uint32_t);
    else if (pin->bytes == 8)
        MERGE(uint64_t);
    else
        pin_write_wide(pin, bits);
#undef MERGE
}

typedef struct {
    uint32_t count;
    dut_pin pins[MOST_TERMS];
} pin_condition;

ALWAYS_INLINE bool pins_hold(const pin_condition *c)
{
    uint64_t all = c->count != 0;
    for (uint32_t i = 0; i < c->count; i++)
        all &= pin_read(&c->pins[i]);
    return all;
}

typedef struct {
    const dut_design *design;
    const port_bridge_table *bridge;
    bridge_model *model;
    void **addresses;
    uint8_t nowhere; /* for wires that the map leaves out, which read as 0 */
} dut_instance;

/* With every input at 0 but the map's constants. It must stay where it is. */
void dut_instance_start(dut_instance *i, const dut_design *d, const dut_map *map, power_on how);
void dut_instance_stop(dut_instance *i);

dut_pin dut_instance_pin(dut_instance *i, dut_wire wire);
pin_condition dut_instance_condition(dut_instance *i, const dut_condition *c);

/* The first evaluation, in which initial blocks read their files from the map's folder. Returns
 * NULL, or why the model can go no further. */
const char *dut_instance_power_on(const dut_instance *i);

/* Of the place where Verilator keeps a port. */
uint32_t dut_port_bytes(const dut_port *port);
