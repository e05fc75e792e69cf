#include "sim/cli/migration.h"

#include <stdio.h>

/* What the default DRAM adds to a read from an idle bank, at the default clock. */
enum { DRAM_CYCLES = 40, WIDEST_PORT = 256 };

static uint32_t less_dram(uint32_t cycles)
{
    return cycles > DRAM_CYCLES ? cycles - DRAM_CYCLES : 1;
}

static uint32_t port_width(uint32_t bytes)
{
    return MIN(1U << (g_bit_storage(bytes) - 1), WIDEST_PORT);
}

static uint32_t unchanged(uint32_t value)
{
    return value;
}

/* Each old default becomes the new one. */
static const struct {
    const char *key;
    uint32_t most;
    const char *successor;
    uint32_t (*convert)(uint32_t value);
    const char *remark;
} migrations[] = {
    {"memory.latency", 2000, "l2.latency", less_dram, ", to which DRAM adds about 40 cycles"},
    {"memory.bytes_per_cycle", 1024, "crossbar.bytes_per_cycle", port_width,
     " for each of dram.channels, whose pins limit the bandwidth too"},
    {"memory.queue_depth", 4096, "crossbar.queue_depth", unchanged, ""},
};

/* A sweep applies its settings again for each point. */
static void tell_once(const char *notice)
{
    if (!g_quark_try_string(notice))
        fprintf(stderr, "rastrum: %s\n", g_intern_string(notice));
}

bool migrate_parameter(yaml_node *node, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(migrations); i++) {
        if (!g_str_equal(node->key, migrations[i].key))
            continue;
        uint32_t value;
        if (!yaml_integer(node, 1, migrations[i].most, &value, error))
            return false;
        g_autofree char *text = g_strdup_printf("%u", migrations[i].convert(value));
        g_autofree char *notice =
            g_strdup_printf("%s=%u is taken as %s=%s%s", node->key, value, migrations[i].successor,
                            text, migrations[i].remark);
        tell_once(notice);
        node->key = migrations[i].successor;
        node->text = g_intern_string(text);
    }
    return true;
}
