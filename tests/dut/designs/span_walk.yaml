top: span_walk
sources: [span_walk.sv]
clock: clk
reset: rst
size: [4096, 4096]
input:
  handshake: {valid: in_valid, ready: in_ready}
  format: {fraction: 4}
  ports: {x0: x0, y0: y0, x1: x1, y1: y1, x2: x2, y2: y2, color: in_id}
output:
  handshake: {valid: valid, ready: ready}
  ports: {x: first, x_end: last, y: y, color: id}
