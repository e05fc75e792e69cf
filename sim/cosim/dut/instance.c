#include "sim/cosim/dut/instance.h"

#include <fcntl.h>
#include <unistd.h>

#include "rtl_model/model_library.h"

static uint32_t words_of(const dut_pin *pin)
{
    return (pin->shift + 64 - __builtin_clzll(pin->mask) + 31) / 32;
}

uint64_t pin_read_wide(const dut_pin *pin)
{
    const uint32_t *words = pin->at;
    unsigned __int128 all = 0;
    for (uint32_t i = 0; i < words_of(pin); i++)
        all |= (unsigned __int128)words[i] << 32 * i;
    return (uint64_t)(all >> pin->shift);
}

void pin_write_wide(const dut_pin *pin, uint64_t bits)
{
    uint32_t *words = pin->at;
    const unsigned __int128 mask = (unsigned __int128)pin->mask << pin->shift;
    const unsigned __int128 all = (unsigned __int128)bits << pin->shift;
    for (uint32_t i = 0; i < words_of(pin); i++)
        words[i] = (words[i] & ~(uint32_t)(mask >> 32 * i)) | (uint32_t)(all >> 32 * i);
}

uint32_t dut_port_bytes(const dut_port *port)
{
    return port->width <= 8 ? 1 : port->width <= 16 ? 2 : (port->width + 31) / 32 * 4;
}

dut_pin dut_instance_pin(dut_instance *i, dut_wire wire)
{
    if (!wire.width)
        return (dut_pin){.at = &i->nowhere, .bytes = 1};
    dut_pin pin = {.at = i->addresses[wire.port],
                   .bytes = dut_port_bytes(dut_port_at(i->design->ports, wire.port)),
                   .shift = wire.offset,
                   .mask = ones(wire.width),
                   .flip = wire.inverted ? ones(wire.width) : 0};
    if (pin.bytes > 8) {
        pin.at = (uint32_t *)pin.at + wire.offset / 32;
        pin.shift %= 32;
        pin.bytes = pin.shift + wire.width <= 32 ? 4 : 0;
    }
    return pin;
}

pin_condition dut_instance_condition(dut_instance *i, const dut_condition *c)
{
    pin_condition pins = {.count = c->count};
    for (uint32_t term = 0; term < c->count; term++)
        pins.pins[term] = dut_instance_pin(i, c->terms[term]);
    return pins;
}

void dut_instance_start(dut_instance *i, const dut_design *d, const dut_map *map, power_on how)
{
    watchdog_start();
    *i = (dut_instance){.design = d,
                        .bridge = d->bridge,
                        .model =
                            d->bridge->create(map->zeroed ? POWER_ON_ZEROS : how.seed, how.quiet),
                        .addresses = g_new(void *, d->ports->len)};
    i->bridge->find_ports(i->model, i->addresses);
    for (guint p = 0; p < d->ports->len; p++)
        if (dut_port_at(d->ports, p)->direction & PORT_INPUT)
            memset(i->addresses[p], 0, dut_port_bytes(dut_port_at(d->ports, p)));
    for (guint c = 0; c < map->constants->len; c++) {
        const dut_constant *constant = &g_array_index(map->constants, dut_constant, c);
        const dut_pin pin = dut_instance_pin(i, constant->wire);
        pin_write(&pin, constant->value);
    }
}

static const char *settle_first(void *instance)
{
    const dut_instance *i = instance;
    return i->bridge->settle(i->model, 0);
}

const char *dut_instance_power_on(const dut_instance *i)
{
    const int here = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    const bool moved = here >= 0 && chdir(i->design->folder) == 0;
    const char *failure = watchdog_run(settle_first, (void *)i);
    if (moved && fchdir(here) != 0)
        failure = "cannot return to the working folder";
    if (here >= 0)
        close(here);
    return failure;
}

void dut_instance_stop(dut_instance *i)
{
    i->bridge->destroy(i->model);
    g_free(i->addresses);
    watchdog_stop();
}
