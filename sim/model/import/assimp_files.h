/* The files that assimp opens by itself, such as the objects of a LightWave scene. */
#pragma once

#include <assimp/cfileio.h>

/* Reads as assimp would, and lets file_watch_reads see each file other than the model's own. */
struct aiFileIO watched_files(const char *model_path);
