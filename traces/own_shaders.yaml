# A draw's own shaders, in TGSI. Either stage can be replaced alone; docs/scenes.md lists what
# IN[] and CONST[] hold. Try --frames 30.
size: [800, 400]
clear: {color: [0.07, 0.08, 0.12]}
camera: {eye: [0, 2.2, 4.6], fovy: 34}
draws:
  # Left: a vertex shader from a file, with the built-in lighting and texturing after it.
  - name: ripples
    shape: plane
    detail: 64
    translate: [-1.35, 0, 0]
    texture: {pattern: checker, colors: [[0.3, 0.7, 1], [0.9, 0.95, 1]]}
    vertex_shader: ripples.tgsi
    constants: [[0.08, 7, 4]]  # CONST[32]: height, radians a unit, radians a second

  # Right: a fragment shader written in place, after the built-in vertex shader.
  - name: bands
    shape: torus
    translate: [1.35, 0, 0]
    rotate: {pitch: 35}
    spin: {roll: 3}
    constants: [[1, 0.55, 0.2, 1], [4]]  # a colour, and the number of bands
    fragment_shader: |
      FRAG
      DCL IN[0], GENERIC[1], PERSPECTIVE  # the normal, in world space
      DCL OUT[0], COLOR
      DCL CONST[0..33]
      DCL TEMP[0]
      IMM[0] FLT32 {0.5, 0.0, 0.0, 0.0}
      DP3 TEMP[0].x, IN[0], IN[0]
      RSQ TEMP[0].x, TEMP[0].xxxx
      DP3 TEMP[0].y, IN[0], CONST[16]     # towards the light
      MUL TEMP[0].y, TEMP[0].yyyy, TEMP[0].xxxx
      MAD TEMP[0].y, TEMP[0].yyyy, IMM[0].xxxx, IMM[0].xxxx
      MUL TEMP[0].y, TEMP[0].yyyy, CONST[33].xxxx
      CEIL TEMP[0].y, TEMP[0].yyyy        # whole bands of light
      DIV TEMP[0].y, TEMP[0].yyyy, CONST[33].xxxx
      MUL OUT[0].xyz, CONST[32], TEMP[0].yyyy
      MOV OUT[0].w, CONST[32]
      END
