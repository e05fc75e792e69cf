# Perspective-correct texturing. Equal steps across the picture are not equal steps across a tilted
# surface, so the interpolator weighs each vertex by 1/w.
size: [800, 400]
clear: {color: [0.07, 0.08, 0.12]}
camera: {eye: [0, 1.5, 1.8], at: [0, -0.25, 0], fovy: 72}
define:
  - &square
    shape: plane  # two triangles
    texture: {pattern: checker, size: 512, colors: [[1, 0.9, 0.7], [0.2, 0.4, 0.8]]}
    shading: unlit
draws:
  # Left: linear in the picture. The texture folds along the triangles' shared edge.
  - {<<: *square, name: linear, viewport: [0, 0, 400, 400], interpolation: linear}
  # Right: linear on the surface.
  - {<<: *square, name: perspective, viewport: [400, 0, 400, 400]}
