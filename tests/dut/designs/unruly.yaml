top: unruly
sources: [unruly.sv]
include: [examples]
clock: clk
reset: rst
size: [32, 32]
input:
  handshake: {start: start, done: done}
  format: {bits: 16, fraction: 4, signed: true}
  ports: {x0: x0, y0: y0, x1: x1, y1: y1, x2: x2, y2: y2}
output:
  handshake: {valid: px_valid, ready: px_ready}
  ports: {x: px_x, y: px_y}
