# Winding. A triangle whose vertices run counter-clockwise in the picture faces front.
# Each column draws the same pair: a green triangle that faces front above a red one that does not.
# In stats.json, units.culler counts both kinds.
size: [800, 400]
clear: {color: [0.07, 0.08, 0.12]}
camera: none
define:
  - &pair
    positions: [[-1, 0.1], [1, 0.1], [0, 0.9],     # counter-clockwise
                [-1, -0.9], [0, -0.1], [1, -0.9]]  # clockwise
    colors: [[0.2, 0.8, 0.4], [0.2, 0.8, 0.4], [0.2, 0.8, 0.4],
             [0.9, 0.3, 0.3], [0.9, 0.3, 0.3], [0.9, 0.3, 0.3]]
    scale: [0.2, 1, 1]
    shading: unlit
draws:
  - {<<: *pair, name: no culling, translate: [-0.75, 0, 0], cull: none}
  - {<<: *pair, name: back faces culled, translate: [-0.25, 0, 0]}
  - {<<: *pair, name: front faces culled, translate: [0.25, 0, 0], cull: front}
  # A mirror image runs the other way round, so now the green one is the back face.
  - {<<: *pair, name: mirrored, translate: [0.75, 0, 0], scale: [-0.2, 1, 1]}
