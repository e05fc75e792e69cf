# rastrum cosim --dut box_scan.yaml
top: box_scan
sources: [box_scan.sv]
parameters: {Width: 16}
clock: clk
reset: {port: rst, active: high}
size: [256, 256]
input:
  handshake: {start: start, done: done}
  format: {bits: 16, fraction: 4, signed: true}
  ports: {x0: x0, y0: y0, x1: x1, y1: y1, x2: x2, y2: y2}
output:
  handshake: {valid: px_valid, ready: px_ready}
  ports: {x: px_x, y: px_y}
conventions: {sample: center, ties: top-left}
