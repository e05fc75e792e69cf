# Clipping. The clipper cuts primitives at the near and far planes, before it divides by w.
# In stats.json, units.clipper counts what it accepted, rejected and cut.
size: [800, 600]
clear: {color: [0.07, 0.08, 0.12]}
camera: {eye: [0, 1.2, 4], at: [0, 0.3, 0], near: 2, far: 9}
draws:
  # Two of the floor's corners are behind the eye, where w < 0, and two lie past the far plane.
  - name: floor
    shape: plane
    scale: 8
    translate: [0, -0.8, 0]
    texture: {cells: 16, size: 1024, colors: [[0.8, 0.8, 0.85], [0.3, 0.35, 0.45]]}

  # The near plane takes a slice off this ball...
  - &ball
    name: outside
    shape: sphere
    scale: 0.7
    translate: [0, 0.7, 1.53]
    color: [1, 0.55, 0.2]

  # ...and its back faces show through the hole.
  - {<<: *ball, name: inside, cull: front, double_sided: true, color: [0.2, 0.6, 1]}
