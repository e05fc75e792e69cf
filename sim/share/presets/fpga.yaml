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
rop:
  count: 1
  fifo_depth: 16
  depth_cache_kb: 2
  color_cache_kb: 4
