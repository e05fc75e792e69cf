# The piglit tests that fail or crash, or that softpipe passes and Rastrum skips, by cause.
# A name may have * in it. docs/conformance.md explains the causes.
Skipped, as they need more than OpenGL 2.1:
  - spec@glsl-1.10@execution@builtins@glsl-fs-roundeven
  - spec@glsl-1.10@execution@fs-discard-deep-branch
  - spec@!opengl 1.0@gl-1.0-bitmap-heart-dance
  - spec@!opengl 1.0@gl-1.0-logicop
  - spec@!opengl 1.1@depthstencil-default_fb-*pixels-32f_24_8_rev
  - spec@!opengl 1.1@getteximage-simple
  - spec@!opengl 1.1@teximage-colors *
  - spec@!opengl 1.1@vertex-fallbacks
  - spec@!opengl 2.1@fbo-mrt-alphatest-no-buffer-zero-write
Mesa's compiler does not finish, on any driver:
  - spec@glsl-1.10@execution@*-explosion
Subnormal results are kept:
  - spec@glsl-1.20@execution@fs-underflow-mul-compare-zero
Mesa sends quads as triangles:
  - spec@!opengl 1.1@polygon-mode
The front buffer of a window without depth misses swaps once drawn to:
  - spec@!opengl 1.0@gl-1.0-swapbuffers-behavior
Mesa keeps deleted textures until it flushes:
  - spec@!opengl 1.1@streaming-texture-leak
Debian's piglit lacks the program:
  - spec@!opengl 1.1@windowoverlap
