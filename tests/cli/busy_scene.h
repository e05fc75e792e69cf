/* A scene that gives every link work, over some ten thousand cycles. */
#pragma once

#define BUSY_SCENE                                                                              \
    "size: [72, 56]\n"                                                                          \
    "frames: 2\n"                                                                               \
    "camera: {eye: [0, 1, 2.5]}\n"                                                              \
    "draws:\n"                                                                                  \
    "  - {name: floor, shape: plane, scale: 9, texture: {size: 32}, translate: [0, -0.5, 0]}\n" \
    "  - {name: ring, shape: torus, detail: 12, spin: {pitch: 40}}\n"                           \
    "  - {name: cage, shape: cube, fill: wireframe, cull: none}\n"                              \
    "  - name: mist\n"                                                                          \
    "    positions: [[-1, -1, 1], [1, -1, 1], [0, 1, 1]]\n"                                     \
    "    blend: alpha\n"                                                                        \
    "    fragment_shader: |\n"                                                                  \
    "      FRAG\n"                                                                              \
    "      DCL IN[0], POSITION, LINEAR\n"                                                       \
    "      DCL OUT[0], COLOR\n"                                                                 \
    "      IMM[0] FLT32 {0.5, -30.0, 0.0, 0.0}\n"                                               \
    "      DCL TEMP[0]\n"                                                                       \
    "      ADD TEMP[0], IN[0].xxxx, IMM[0].yyyy\n"                                              \
    "      KILL_IF TEMP[0]\n"                                                                   \
    "      MOV OUT[0], IMM[0].xxxx\n"                                                           \
    "      END\n"

/* Short queues and slow units, so that links fill. */
#define CRAMPED_GPU                                                                     \
    "--set shader.cores=2 --set shader.warps=2 --set rop.count=4 --set rop.interval=3 " \
    "--set primitive_assembly.attribute_kb=16 "                                         \
    "--set divider.interval=4 --set divider.fifo_depth=1 --set early_z.fifo_depth=2 "   \
    "--set scan_converter.quads_per_cycle=4 --set crossbar.queue_depth=1 --set "        \
    "shader.warp_size=64"
