# Immediate against tiled rendering as DRAM's bandwidth halves, from 77 to 4.8 GB/s:
#   rastrum sweep --study docs/studies/bandwidth.yaml -o bandwidth
inputs:
  - smoke.yaml                      # few triangles, and much overdraw
  - ../../traces/shadow_map.rtrace  # two small passes, the second reading the first
  - park.yaml                       # many small triangles, and little overdraw
vary:
  render.mode: [immediate, tiled, tiled_deferred]
  dram.bus_bits: [128, 64, 32, 16, 8]
