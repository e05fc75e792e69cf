/* A report: one HTML file with its data, pictures, style and scripts inside. The C side only
 * gathers data. The scripts in web/ lay it out, and treat all of it as text. */
#pragma once

#include "sim/model/picture.h"
#include "sim/report/json_writer.h"

#define REPORT_FILE_NAME "report.html"

typedef struct page page;

/* Fails if the program was built without Chart.js. */
page *page_new(GError **error);
void page_free(page *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page, page_free)

/* It is inside the object that the scripts read. */
json_writer *page_data(page *p);

/* Each puts the number of an attachment under `key`. Large pictures are scaled down. */
void page_put_picture(page *p, const char *key, const picture *shown);
void page_put_floats(page *p, const char *key, const float *values, size_t count);

/* A file_writer. Call it once. */
bool page_write(FILE *file, void *p);
