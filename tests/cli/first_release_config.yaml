# A GPU for `rastrum run -c FILE`. A parameter left out keeps its default.

# the chip as a whole
gpu:
  # clock frequency, for frames a second (1 to 100000; default 1000)
  clock_mhz: 1000

# issues and retires draws and clears
command_processor:
  # cycles to issue a draw, a clear or a flush (1 to 65536; default 8)
  command_cycles: 8
  # vec4 constants loaded in a cycle (1 to 4096; default 4)
  constants_per_cycle: 4
  # slots of state for overlapping draws (1 to 64; default 16)
  draws_in_flight: 16

# reads indices and attributes, and reuses shaded vertices
vertex_fetch:
  # cycles from an input to its result (1 to 1024; default 4)
  latency: 4
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 512)
  fifo_depth: 512
  # how shaded vertices are kept for reuse (fifo, lru or batch; default fifo)
  reuse: fifo
  # shaded vertices kept for reuse (0 to 1024; default 32)
  cache_entries: 32
  # indices matched in a cycle (1 to 3; default 3)
  indices_per_cycle: 3
  # vertex attributes converted in a cycle (1 to 64; default 8)
  attributes_per_cycle: 8
  # attribute cache, in 64-byte lines (a power of two from 1 to 1024; default 8)
  cache_kb: 8
  # runs of indices, and warps, that can wait for memory (1 to 4096; default 16)
  prefetch_depth: 16

# joins shaded vertices into points, lines and triangles
primitive_assembly:
  # cycles from an input to its result (1 to 1024; default 2)
  latency: 2
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16
  # distances from user clip planes found in a cycle (1 to 24; default 4)
  distances_per_cycle: 4
  # buffer for the varyings of primitives in flight (a power of two from 16 to 16384; default 128)
  attribute_kb: 128

# clips in homogeneous space
clipper:
  # cycles from an input to its result (4 to 1024; default 8)
  latency: 8
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16
  # cycles between the edges of a polygon being cut (1 to 1024; default 1)
  edge_cycles: 1

# divides positions by w
divider:
  # cycles from an input to its result (8 to 1024; default 12)
  latency: 12
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16

# drops triangles by their facing
culler:
  # cycles from an input to its result (11 to 1024; default 12)
  latency: 12
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16

# maps to the window and snaps
viewport:
  # cycles from an input to its result (6 to 1024; default 6)
  latency: 6
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16

# finds facing and edge functions
setup:
  # cycles from an input to its result (13 to 1024; default 14)
  latency: 14
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16
  # cycles to find facing and polygon offset (23 to 1024; default 24)
  facing_latency: 24

# finds the tiles that a triangle touches
tile_walker:
  # cycles from an input to its result (4 to 1024; default 4)
  latency: 4
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16

# turns tiles into quads of covered pixels
scan_converter:
  # cycles from an input to its result (4 to 1024; default 4)
  latency: 4
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16
  # covered quads sent on in a cycle (a power of two from 1 to 4; default 2)
  quads_per_cycle: 2

# finds each pixel's depth and weights
interpolator:
  # cycles from an input to its result (24 to 1024; default 24)
  latency: 24
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 16)
  fifo_depth: 16

# tests depth before shading
early_z:
  # test before shading wherever that is safe (true or false; default true)
  enabled: true
  # cycles from an input to its result (1 to 1024; default 4)
  latency: 4
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 128)
  fifo_depth: 128
  # depth cache, in 256-byte tiles (a power of two from 1 to 4096; default 32)
  cache_kb: 32

# packs quads into fragment warps
packer:
  # cycles that a partly filled warp waits for more quads (1 to 65536; default 64)
  timeout: 64

# launches warps on the cores and restores their order
dispatcher:
  # places in the vertex warp buffer, for each core (2 to 128; default 8)
  vertex_warps: 8
  # places in the fragment warp buffer, for each core (2 to 128; default 16)
  fragment_warps: 16

# runs vertex and fragment shaders
shader:
  # shader cores, each with a texture unit (1 to 64; default 4)
  cores: 4
  # arithmetic lanes in a core (a power of two from 1 to 64; default 16)
  lanes: 16
  # lanes for reciprocals, roots and the like (a power of two from 1 to 64; default 4)
  special_lanes: 4
  # vertices or pixels that run in lockstep (a power of two from 8 to 64; default 32)
  warp_size: 32
  # warps that a core holds at most (1 to 64; default 16)
  warps: 16
  # register file of a core; it limits warps too (a power of two from 1 to 1024; default 64)
  registers_kb: 64
  # cycles from an arithmetic instruction to its use (1 to 1024; default 4)
  latency: 4
  # the same, after a special one has issued (1 to 1024; default 4)
  special_latency: 4
  # instructions in one warp after which the run ends, as the shader loops forever (1 to 2000000000; default 1000000)
  max_instructions: 1000000

# samples and filters textures
texture:
  # cycles from an input to its result (1 to 1024; default 16)
  latency: 16
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 12)
  fifo_depth: 12
  # quads filtered bilinearly in a cycle (a power of two from 1 to 16; default 1)
  quads_per_cycle: 1
  # cache of each texture unit, in 64-byte lines (a power of two from 1 to 4096; default 16)
  cache_kb: 16

# sends shaded quads to their ROPs
exporter:
  # runs of quads that can wait for each ROP (1 to 4096; default 8)
  fifo_depth: 8

# tests, blends and writes pixels
rop:
  # ROPs, which share out the screen by 8x8 tiles (a power of two from 1 to 16; default 2)
  count: 2
  # cycles from an input to its result (1 to 1024; default 8)
  latency: 8
  # cycles between inputs (1 to 1024; default 1)
  interval: 1
  # results that can wait for the next stage (1 to 4096; default 64)
  fifo_depth: 64
  # quads that each tests and blends in a cycle (a power of two from 1 to 8; default 1)
  quads_per_cycle: 1
  # depth cache of each, in 256-byte tiles (a power of two from 1 to 4096; default 16)
  depth_cache_kb: 16
  # colour cache of each, in 256-byte tiles (a power of two from 1 to 4096; default 16)
  color_cache_kb: 16

# the port that all caches share
memory:
  # every access hits, at no cost (true or false; default false)
  ideal: false
  # cycles from a transfer to its reply (1 to 2000; default 100)
  latency: 100
  # bandwidth, shared by reads and writes (1 to 1024; default 64)
  bytes_per_cycle: 64
  # requests from each cache that can wait (1 to 4096; default 8)
  queue_depth: 8
