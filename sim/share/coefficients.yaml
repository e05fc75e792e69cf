# Area and energy, for comparing designs: the estimates predict no chip. Copy this file, put in your
# own process's figures, and pass it to --coefficients. docs/estimates.md describes the format.
name: generic 45 nm

coefficients:
  gate_um2:
    value: 1.064
    source: The cell AND2_X1 of the Nangate 45 nm Open Cell Library, for every synthesized cell.
  sram_kb_um2:
    value: 8192 * 45479 / 2048 / 39
    source: The macro fakeram45_2048x39 of OpenROAD-flow-scripts, with its periphery.
  queue_bit_um2:
    value: gate_um2
    source: Assumed. Queues are small register files, about half as dense as that macro.
  dram_pin_um2:
    value: 2000000 / 64
    source: Assumed. A channel of 64 bits takes 2 mm2 for its drivers and their timing.
  leakage_pw_per_um2:
    value: 1876600000 / 45479
    source: The same macro's leakage at 1.1 V and 25 C, taken for logic too.

  multiplier_gates:
    value: 4901
    source: Our float_mul, from `scripts/synth divider --modules`.
  adder_gates:
    value: 1413
    source: Our float_add, from `scripts/synth viewport --modules`.
  divider_gates:
    value: 7267
    source: Our float_div, from `scripts/synth divider --modules`.
  converter_gates:
    value: 572
    source: Our float_to_int, from `scripts/synth viewport --modules`.
  lane_gates:
    value: [multiplier_gates, adder_gates]
    source: A multiplier and an adder.
  byte_product_gates:
    value: multiplier_gates * 64 / 576
    source: The multiplier, scaled from 24 x 24 bits to 8 x 8.
  filter_gates:
    value: [4 * 4 * 3 * 2 * byte_product_gates, 4 * 2 * lane_gates]
    source: >
      For one quad: three blends of 8 x 16 bits in each channel of each pixel, and two
      coordinates for each pixel.
  blender_gates:
    value: 4 * 4 * 2 * byte_product_gates
    source: For one quad, two products in each channel of each pixel.
  codec_gates:
    value: 64 * 4 * 3 * 8 * 5
    source: >
      Assumed. A least value, a greatest and an offset for each byte of a tile, at 5 gates a bit.

  tag_bytes: {value: 4, source: 'Assumed, for each line of a cache, with its state.'}
  way_um2:
    value: [2 * 8 * tag_bytes * gate_um2, 512 * gate_um2]
    source: Assumed. Each way has a comparator for its tag, and a multiplexer for 64 bytes.
  port_byte_um2:
    value: 2 * 8 * gate_um2
    source: Assumed. A multiplexer for each bit and direction where a cache meets an L2 slice.
  hiz_tile_kb:
    value: 14 / 1024
    source: Two depths of 24 bits and a mask of 64, as the unit keeps them.

  # The rasterizer's cells, from `scripts/synth` with the default parameters.
  clipper_gates: {value: 222426, source: Our synthesis.}
  divider_unit_gates: {value: 66106, source: Our synthesis.}
  culler_gates: {value: 47510, source: Our synthesis.}
  viewport_gates: {value: 60519, source: Our synthesis.}
  setup_gates: {value: 157416, source: Our synthesis.}
  tile_walker_gates: {value: 35105, source: Our synthesis.}
  scan_converter_gates: {value: 69221, source: Our synthesis.}
  interpolator_gates: {value: 877514, source: 'Our synthesis, for two quads a cycle.'}
  walker_fixed_share:
    value: 0.573
    source: Our synthesis with blocks of 16 and of 32 pixels, carried on to a block of no tiles.
  walker_pixel_share:
    value: 0.427 / 32 / 32
    source: The rest, which grows with the block.

  gate_pj:
    value: 3.7 / multiplier_gates
    source: >
      A float multiplication takes 3.7 pJ at 45 nm and 0.9 V: M. Horowitz, "Computing's energy
      problem (and what we can do about it)", ISSCC 2014. All logic at work is taken to switch alike.
  bank_byte_pj:
    value: 10 / 8
    source: Horowitz, for 64 bits from a cache of 8 KB. Register files and queues are such banks.
  cache_byte_pj:
    value: bank_byte_pj / sqrt(8)
    source: >
      Times the root of a cache's size in KB. That gives Horowitz's 20 pJ for 32 KB, and 113 for
      his 100 at 1 MB.
  dram_byte_pj:
    value: 1300 / 8
    source: Horowitz's lower figure for 64 bits from DRAM, with the interface.

every_unit:
  area_um2: link_bits * queue_bit_um2
  energy_pj:
    - 2 * moved_bits / 8 * bank_byte_pj
    - area_um2 * leakage_pw_per_um2 * seconds

units:
  command_processor: # 1 KB of state for each draw in flight
    area_um2: [draws_in_flight * sram_kb_um2, constants_per_cycle * 128 * gate_um2]
  vertex_fetch:
    area_um2:
      - attributes_per_cycle * 4 * converter_gates * gate_um2
      - cache_entries * 32 * indices_per_cycle * gate_um2
      - cache_kb * sram_kb_um2
      - cache_kb * tag_bytes / cache_line_bytes * sram_kb_um2
      - cache_ways * way_um2
      - index_cache_kb * sram_kb_um2
      - index_cache_kb * tag_bytes / index_cache_line_bytes * sram_kb_um2
      - index_cache_ways * way_um2
    energy_pj:
      - reuse_misses * 8 * converter_gates * gate_pj
      - attribute_hits * 64 * cache_byte_pj * sqrt(cache_kb)
      - attribute_misses * 64 * cache_byte_pj * sqrt(cache_kb)
      - attribute_misses * cache_line_bytes * cache_byte_pj * sqrt(cache_kb)
      - index_hits * 64 * cache_byte_pj * sqrt(index_cache_kb)
      - index_misses * 64 * cache_byte_pj * sqrt(index_cache_kb)
      - index_misses * index_cache_line_bytes * cache_byte_pj * sqrt(index_cache_kb)
  primitive_assembly: # a shaded vertex is taken as 64 bytes
    area_um2:
      - distances_per_cycle * 4 * lane_gates * gate_um2
      - vertex_fetch.cache_entries / 16 * sram_kb_um2
      - attribute_kb * sram_kb_um2
    energy_pj:
      - distances * 4 * lane_gates * gate_pj
      - triangles * 3 * 64 * cache_byte_pj * sqrt(attribute_kb)
  clipper: # only cuts switch most of it
    area_um2: clipper_gates * gate_um2
    energy_pj: pieces * 3 * clipper_gates * gate_pj
  divider:
    area_um2: divider_unit_gates * gate_um2
    energy_pj: primitives * divider_unit_gates * gate_pj
  culler:
    area_um2: culler_gates * gate_um2
    energy_pj:
      - front * culler_gates * gate_pj
      - back * culler_gates * gate_pj
      - edge_on * culler_gates * gate_pj
  viewport:
    area_um2: viewport_gates * gate_um2
    energy_pj: primitives * viewport_gates * gate_pj
  setup:
    area_um2: setup_gates * gate_um2
    energy_pj: [triangles * setup_gates * gate_pj, no_pixel * setup_gates * gate_pj]
  binner: # it tests screen tiles as the tile walker tests its own
    area_um2: [tile_walker_gates * gate_um2, cache_kb * sram_kb_um2]
    energy_pj:
      - pointers * tile_walker_gates * gate_pj
      - pointers * 4 * cache_byte_pj * sqrt(cache_kb)
  list_reader: # with a cache of 1 KB for pointers
    area_um2:
      - cache_kb * sram_kb_um2
      - cache_kb * tag_bytes / cache_line_bytes * sram_kb_um2
      - sram_kb_um2
    energy_pj:
      - record_hits * 64 * cache_byte_pj * sqrt(cache_kb)
      - record_misses * 64 * cache_byte_pj * sqrt(cache_kb)
      - record_misses * cache_line_bytes * cache_byte_pj * sqrt(cache_kb)
      - pointer_hits * 64 * cache_byte_pj
      - pointer_misses * 2 * 64 * cache_byte_pj
  tile_buffer: # it takes the place of the depth and colour caches, and of their codecs
    area_um2:
      - size_kb * sram_kb_um2
      - 2 * rop.compression * codec_gates * gate_um2
      - 2 * rop.fast_clear * sram_kb_um2
    energy_pj:
      - all.early_z.quads_tested * 2 * 16 * cache_byte_pj * sqrt(size_kb)
      - all.rop.quads_tested * 2 * 16 * cache_byte_pj * sqrt(size_kb)
      - all.rop.quads * 2 * 16 * cache_byte_pj * sqrt(size_kb)
      - tiles_encoded * rop.compression * codec_gates * gate_pj
      - tiles_cleared * 256 * cache_byte_pj * sqrt(size_kb)
      - color_loads * 256 * cache_byte_pj * sqrt(size_kb)
      - depth_loads * 256 * cache_byte_pj * sqrt(size_kb)
      - color_stores * 256 * cache_byte_pj * sqrt(size_kb)
      - depth_stores * 256 * cache_byte_pj * sqrt(size_kb)
  replayer: # 1 KB of state for each slot, and a second attribute buffer
    area_um2: [slots * sram_kb_um2, primitive_assembly.attribute_kb * sram_kb_um2]
    energy_pj: triangles * 3 * 64 * cache_byte_pj * sqrt(primitive_assembly.attribute_kb)
  tile_walker:
    area_um2:
      - walker_fixed_share * tile_walker_gates * gate_um2
      - block_size * block_size * walker_pixel_share * tile_walker_gates * gate_um2
    energy_pj:
      - blocks * walker_fixed_share * tile_walker_gates * gate_pj
      - blocks * block_size * block_size * walker_pixel_share * tile_walker_gates * gate_pj
  hiz: # it finds coverage as the scan converter does, and depth at four corners with four lanes each
    area_um2:
      - scan_converter_gates * gate_um2
      - 4 * 4 * lane_gates * gate_um2
      - tiles * hiz_tile_kb * sram_kb_um2
    energy_pj:
      - tiles_tested * scan_converter_gates * gate_pj
      - tiles_tested * 4 * 4 * lane_gates * gate_pj
      - tiles_tested * 2 * 14 * cache_byte_pj * sqrt(tiles) * sqrt(hiz_tile_kb)
  scan_converter:
    area_um2: scan_converter_gates * gate_um2
    energy_pj: tiles * scan_converter_gates * gate_pj
  interpolator:
    area_um2: scan_converter.quads_per_cycle / 2 * interpolator_gates * gate_um2
    energy_pj: bundles * scan_converter.quads_per_cycle / 2 * interpolator_gates * gate_pj
  early_z: # a codec keeps 1 KB of the tiles' status
    area_um2:
      - render.mode=immediate * enabled * cache_kb * sram_kb_um2
      - render.mode=immediate * enabled * cache_kb * tag_bytes / rop.cache_line_bytes * sram_kb_um2
      - render.mode=immediate * enabled * cache_ways * way_um2
      - render.mode=immediate * enabled * rop.compression * codec_gates * gate_um2
      - render.mode=immediate * enabled * rop.fast_clear * sram_kb_um2
    energy_pj:
      - render.mode=immediate * quads_tested * 2 * 16 * cache_byte_pj * sqrt(cache_kb)
      - cache_misses * 256 * cache_byte_pj * sqrt(cache_kb)
      - tiles_encoded * rop.compression * codec_gates * gate_pj
  dispatcher: # 64 bytes for each vertex that waits, and 16 for each fragment
    area_um2:
      - vertex_warps * shader.cores * shader.warp_size / 16 * sram_kb_um2
      - fragment_warps * shader.cores * shader.warp_size / 64 * sram_kb_um2
  shader: # an instruction reads two registers and writes one; a warp's state is 32 bytes
    area_um2:
      - lanes * lane_gates * gate_um2
      - special_lanes * divider_gates * gate_um2
      - registers_kb * sram_kb_um2
      - warps * 256 * queue_bit_um2
    energy_pj:
      - instructions * warp_size * lane_gates * gate_pj
      - instructions * warp_size * 3 * 4 * bank_byte_pj
  texture: # half a codec decodes the targets that it samples
    area_um2:
      - quads_per_cycle * filter_gates * gate_um2
      - cache_kb * sram_kb_um2
      - cache_kb * tag_bytes / cache_line_bytes * sram_kb_um2
      - cache_ways * way_um2
      - rop.compression * codec_gates / 2 * gate_um2
      - rop.fast_clear * sram_kb_um2
    energy_pj:
      - filter_passes * filter_gates * gate_pj
      - filter_passes * 64 * cache_byte_pj * sqrt(cache_kb)
      - cache_misses * cache_line_bytes * cache_byte_pj * sqrt(cache_kb)
  rop:
    area_um2:
      - quads_per_cycle * blender_gates * gate_um2
      - render.mode=immediate * depth_cache_kb * sram_kb_um2
      - render.mode=immediate * depth_cache_kb * tag_bytes / cache_line_bytes * sram_kb_um2
      - render.mode=immediate * depth_cache_ways * way_um2
      - render.mode=immediate * color_cache_kb * sram_kb_um2
      - render.mode=immediate * color_cache_kb * tag_bytes / cache_line_bytes * sram_kb_um2
      - render.mode=immediate * color_cache_ways * way_um2
      - render.mode=immediate * 2 * compression * codec_gates * gate_um2
      - render.mode=immediate * 2 * fast_clear * sram_kb_um2
    energy_pj:
      - quads * blender_gates * gate_pj
      - render.mode=immediate * quads * 2 * 16 * cache_byte_pj * sqrt(color_cache_kb)
      - render.mode=immediate * quads_tested * 2 * 16 * cache_byte_pj * sqrt(depth_cache_kb)
      - color_misses * 256 * cache_byte_pj * sqrt(color_cache_kb)
      - depth_misses * 256 * cache_byte_pj * sqrt(depth_cache_kb)
      - tiles_encoded * compression * codec_gates * gate_pj
  crossbar: # for vertex_fetch's two caches, early_z's, each texture unit's and each ROP's two
    area_um2:
      - bytes_per_cycle * dram.channels * 3 * port_byte_um2
      - bytes_per_cycle * dram.channels * shader.cores * port_byte_um2
      - bytes_per_cycle * dram.channels * 2 * rop.count * port_byte_um2
    energy_pj: [read_bytes * bank_byte_pj, write_bytes * bank_byte_pj]
  l2: # an outstanding miss takes 64 bits
    area_um2:
      - size_kb * sram_kb_um2
      - size_kb * tag_bytes / line_bytes * sram_kb_um2
      - ways * way_um2
      - max_misses * 64 * queue_bit_um2
    energy_pj:
      - all.crossbar.read_bytes * cache_byte_pj * sqrt(size_kb)
      - all.crossbar.write_bytes * cache_byte_pj * sqrt(size_kb)
      - all.dram.read_bytes * cache_byte_pj * sqrt(size_kb)
      - all.dram.write_bytes * cache_byte_pj * sqrt(size_kb)
  dram: # on the chip lie its pins, and its controller's queue of writes
    area_um2: [bus_bits * dram_pin_um2, queue_depth / 4 * sram_kb_um2]
    energy_pj: [read_bytes * dram_byte_pj, write_bytes * dram_byte_pj]
