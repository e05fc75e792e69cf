# Three ways to draw a cube in lines. Try --frames 30.
size: [900, 300]
clear: {color: [0.07, 0.08, 0.12]}
camera: {eye: [0, 2.2, 5.5], fovy: 40}
define:
  - &pen {rotate: {yaw: 28}, spin: {yaw: 3}, shading: unlit, color: [0.4, 0.9, 1], line_width: 2}
draws:
  # Left: twelve line primitives.
  - <<: *pen
    name: lines
    viewport: [0, 0, 300, 300]
    positions: [[-1, -1, -1], [1, -1, -1], [-1, 1, -1], [1, 1, -1],
                [-1, -1, 1], [1, -1, 1], [-1, 1, 1], [1, 1, 1]]
    topology: lines
    indices: [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7],
              [0, 4], [1, 5], [2, 6], [3, 7]]

  # Middle: the edges of twelve triangles, so each face shows its diagonal.
  - {<<: *pen, name: wireframe, viewport: [300, 0, 300, 300], shape: cube, fill: wireframe,
     cull: none}

  # Right: hidden lines removed. The solid cube is pushed back a little, or it would fight its own
  # edges for their pixels.
  - {<<: *pen, name: solid, viewport: [600, 0, 300, 300], shape: cube, color: [0.15, 0.2, 0.35],
     polygon_offset: {factor: 2, units: 2}}
  - {<<: *pen, name: outline, viewport: [600, 0, 300, 300], shape: cube, fill: wireframe,
     cull: none}
