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
rop:
  count: 2
