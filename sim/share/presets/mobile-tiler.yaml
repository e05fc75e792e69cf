# A phone's GPU, which spends logic to save bandwidth. It describes a class, and no real chip.
gpu:
  clock_mhz: 800

# Two cores with narrow warps, which waste fewer lanes on a tile's small pieces of work.
shader:
  cores: 2
  lanes: 16
  warp_size: 16
  warps: 32
  registers_kb: 64
texture:
  cache_line_bytes: 64 # short lines fetch fewer texels that nothing reads
rop:
  count: 2
  depth_cache_kb: 1 # the tile buffer takes the place of these three caches
  color_cache_kb: 1
early_z:
  cache_kb: 1

# Each screen tile is drawn on chip and written once, and hidden opaque fragments are never shaded.
render:
  mode: tiled_deferred
  tile_size: 32
  tile_order: morton
tile_buffer:
  size_kb: 32
hiz:
  enabled: false # it would save only the sweep for depth

l2:
  size_kb: 128

# One 32-bit channel, timed like LPDDR4-3200: 12.8 GB/s.
dram: {channels: 1, bus_bits: 32, tck_ps: 625, bank_groups: 1, banks: 8, row_bytes: 4096,
       cl: 28, cwl: 14, trcd: 29, trp: 29, tras: 68, trtp: 12, twr: 29, tccd_l: 8,
       trrd: 16, tfaw: 64, twtr_s: 16, twtr_l: 16, trfc: 448, trefi: 6240}
