# A graphics card, wide in every unit. It describes a class, and no real chip.
gpu:
  clock_mhz: 1800

command_processor:
  draws_in_flight: 64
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
