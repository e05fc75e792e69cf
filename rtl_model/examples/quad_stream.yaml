# rastrum cosim --dut quad_stream.yaml
top: quad_stream
sources: [quad_stream.sv]
clock: clk_i
reset: {port: rst_ni, active: low}
size: [320, 240]
input:
  handshake: {valid: vertex_valid_i, ready: vertex_ready_o}
  format: {bits: 12, fraction: 2}
  ports: {x: "vertex_i[11:0]", y: "vertex_i[23:12]", color: "vertex_i[31:24]"}
output:
  handshake: {valid: quad_valid_o, ready: quad_ready_i}
  ports: {x: quad_x_o, y: quad_y_o, mask: quad_mask_o, color: quad_color_o}
  units: blocks
conventions: {sample: corner, cull: back}
