# Eight blended layers that each fill the picture: few triangles, and much overdraw on a target that
# no cache holds.
size: [1280, 720]
clear: {color: [0.2, 0.25, 0.35]}
camera: none
define:
  - &layer
    positions: [[-1, -1], [3, -1], [-1, 3]]
    uvs: [[0, 0], [2, 0], [0, 2]]
    texture: {pattern: marble, size: 128}
    scale: 2.2
    color: [1, 1, 1, 0.2]
    shading: unlit
    blend: alpha
    depth_test: none
draws:
  - {<<: *layer, rotate: {roll: 0}}
  - {<<: *layer, rotate: {roll: 45}}
  - {<<: *layer, rotate: {roll: 90}}
  - {<<: *layer, rotate: {roll: 135}}
  - {<<: *layer, rotate: {roll: 180}}
  - {<<: *layer, rotate: {roll: 225}}
  - {<<: *layer, rotate: {roll: 270}}
  - {<<: *layer, rotate: {roll: 315}}
