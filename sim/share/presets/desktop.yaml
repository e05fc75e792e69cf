# A graphics card, wide in every unit. It describes a class, and no real chip.
gpu:
  clock_mhz: 1800

command_processor:
  draws_in_flight: 32 # a tiled mode needs the other 32 slots
vertex_fetch:
  cache_entries: 64
  cache_kb: 32
  attributes_per_cycle: 16
  fifo_depth: 2048
primitive_assembly:
  attribute_kb: 512

# The one rasterizer, at its widest, feeds all cores. Real cards of this size have several.
scan_converter:
  quads_per_cycle: 4
early_z:
  cache_kb: 128
  fifo_depth: 512

shader:
  cores: 16
  lanes: 32
  special_lanes: 8
  warps: 32
  registers_kb: 128
texture:
  cache_kb: 32
rop:
  count: 8
hiz:
  tiles: 131072 # all of a 3840 x 2160 target

l2:
  size_kb: 4096
  ways: 16
  max_misses: 512
  latency: 150

# Eight 32-bit channels of graphics memory, at 8 Gb/s a pin: 256 GB/s.
dram: {channels: 8, bus_bits: 32, tck_ps: 250, bank_groups: 4, banks: 4, row_bytes: 2048,
       queue_depth: 64, cl: 60, cwl: 20, trcd: 56, trp: 56, tras: 112, trtp: 12, twr: 60, tccd_l: 12,
       trrd: 24, tfaw: 96, twtr_s: 20, twtr_l: 28, bus_turnaround: 8, trfc: 440, trefi: 7600}
