# The painter's algorithm against the depth buffer. Each of three bars lies on top of the next, so
# no order of painting them is right. A depth test decides for each pixel.
size: [800, 400]
clear: {color: [0.07, 0.08, 0.12]}
camera: {eye: [0, 0.2, 5], at: [0, 0.2, 0], fovy: 40}
define:
  - &bar
    # Its right end is nearer than its left.
    positions: [[-1.4, -0.72, -0.3], [1.4, -0.72, 0.3], [-1.4, -0.38, -0.3], [1.4, -0.38, 0.3]]
    topology: triangle_strip
    shading: unlit
  - &red {<<: *bar, color: [0.9, 0.3, 0.3]}
  - &green {<<: *bar, color: [0.2, 0.8, 0.4], rotate: {roll: 120}}
  - &blue {<<: *bar, color: [0.3, 0.5, 1], rotate: {roll: 240}}
  - &painted {viewport: [0, 0, 400, 400], depth_test: none}
  - &tested {viewport: [400, 0, 400, 400], depth_test: less}
draws:
  # Left: whatever comes last wins.
  - {<<: [*red, *painted]}
  - {<<: [*green, *painted]}
  - {<<: [*blue, *painted]}
  # Right: whatever is nearest wins.
  - {<<: [*red, *tested]}
  - {<<: [*green, *tested]}
  - {<<: [*blue, *tested]}
