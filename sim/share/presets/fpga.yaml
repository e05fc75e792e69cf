# A GPU that fits a mid-range FPGA. It describes a class of design, and no real one.
gpu:
  clock_mhz: 100

# Block RAM is scarce, so every store is small and every queue short.
command_processor:
  draws_in_flight: 2
vertex_fetch:
  cache_entries: 16
  cache_kb: 2
  fifo_depth: 64
  indices_per_cycle: 1
  attributes_per_cycle: 1
primitive_assembly:
  attribute_kb: 16
  distances_per_cycle: 1

# One quad a cycle, to spare the interpolator's multipliers.
scan_converter:
  quads_per_cycle: 1
early_z:
  cache_kb: 4
  fifo_depth: 16

# One narrow core, whose float operators are built from DSP blocks.
dispatcher:
  vertex_warps: 4
  fragment_warps: 8
shader:
  cores: 1
  lanes: 4
  special_lanes: 1
  warp_size: 16
  warps: 8
  registers_kb: 16
  latency: 8
  special_latency: 12
texture:
  cache_kb: 4
  cache_line_bytes: 64 # whole tiles would leave it 16 lines
rop:
  count: 1
  fifo_depth: 16
  depth_cache_kb: 2
  color_cache_kb: 4
  compression: false # no logic to spare for it, nor for hierarchical Z
hiz:
  enabled: false

crossbar:
  bytes_per_cycle: 16
l2:
  size_kb: 16
  ways: 2
  max_misses: 16
  latency: 12

# One 16-bit chip, timed like DDR3-800: 1.6 GB/s.
dram: {channels: 1, bus_bits: 16, tck_ps: 2500, bank_groups: 1, banks: 8, row_bytes: 2048,
       queue_depth: 8, cl: 6, cwl: 5, trcd: 6, trp: 6, tras: 15, trtp: 4, twr: 6, tccd_l: 4,
       trrd: 4, tfaw: 20, twtr_s: 4, twtr_l: 4, trfc: 64, trefi: 3120}
