/* GLSL lets a loop's counter choose from an array of samplers, and Mesa does not unroll every such
 * loop. The GPU's texture instructions name their sampler, so the choice becomes a row of IFs. */
#pragma once

/* Takes TGSI as Mesa prints it. Returns a new text, or NULL if it has no such choice or far too
 * many. */
char *unroll_sampler_arrays(const char *text);
