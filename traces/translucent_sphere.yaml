# Blending depends on order. A convex shape is put in order by drawing it twice: back faces first.
size: [800, 400]
clear: {color: [0.07, 0.08, 0.12]}
camera: {eye: [0, 0.8, 5], fovy: 32}
ambient: 0.4
define:
  - &glass
    shape: sphere
    rotate: {roll: 70}
    color: [0.4, 0.75, 1, 0.45]
    blend: alpha
    color_mask: rgb     # keeps the picture itself opaque
    double_sided: true  # lights the inside
  - &core {shape: cube, scale: 0.4, rotate: {yaw: 30, pitch: 25}, color: [1, 0.5, 0.15]}
draws:
  # What is opaque goes first.
  - {<<: *core, name: left core, translate: [-1.25, 0, 0]}
  - {<<: *core, name: right core, translate: [1.25, 0, 0]}

  # Left, wrong: one draw, in the mesh's own order. Where a front face happens to come first, its
  # depth hides the back face.
  - {<<: *glass, name: one pass, translate: [-1.25, 0, 0], cull: none}

  # Right, correct: every back face, and then every front face over them.
  - {<<: *glass, name: back faces, translate: [1.25, 0, 0], cull: front}
  - {<<: *glass, name: front faces, translate: [1.25, 0, 0], cull: back}
