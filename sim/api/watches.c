/* The tokens of watched links. */
#include "pipeline/inspect.h"
#include "sim/api/model.h"
#include "sim/vectors/link_tap.h"

typedef struct {
    link_tap *tap;
    result_queue tokens; /* each followed by its mask */
} link_record;

static size_t token_bytes(const link_record *record)
{
    return divide_up(record->tap->layout->bits, 32) * sizeof(uint32_t);
}

static void keep_token(void *context, const uint32_t *bits, const uint32_t *mask)
{
    link_record *record = context;
    result_queue_add(&record->tokens, bits, token_bytes(record));
    result_queue_add(&record->tokens, mask, token_bytes(record));
}

void watch_free(void *watch)
{
    link_record *record = watch;
    link_tap_free(record->tap);
    result_queue_clear(&record->tokens);
    g_free(record);
}

bool results_begin(rastrum *model, const board *b, GError **error)
{
    model->last_run = b;
    result_queue_clear(&model->fragments);
    bool attached = true;
    for (guint i = 0; i < model->watches->len; i++) {
        link_record *record = model->watches->pdata[i];
        result_queue_clear(&record->tokens);
        attached = attached && link_tap_attach(record->tap, b, error);
    }
    return attached;
}

void results_end(rastrum *model, GError **error)
{
    bool overflowed = model->fragments.overflowed;
    for (guint i = 0; i < model->watches->len; i++) {
        link_record *record = model->watches->pdata[i];
        link_tap_detach(record->tap);
        overflowed |= record->tokens.overflowed;
    }
    if (overflowed && !*error)
        input_error(error, NULL, 0, "there is no memory for the results; draw less at a time");
}

static link_record *find_record(const rastrum *model, const char *link)
{
    for (guint i = 0; i < model->watches->len; i++) {
        link_record *record = model->watches->pdata[i];
        if (g_str_equal(record->tap->name, link))
            return record;
    }
    return NULL;
}

static link_record *add_record(rastrum *model, const char *link, GError **error)
{
    g_autoptr(gpu) g = gpu_create(&model->config);
    link_tap *tap = link_tap_new(gpu_board(g), link, NULL, error);
    if (!tap)
        return NULL;
    link_record *record = g_new(link_record, 1);
    *record = (link_record){.tap = tap};
    tap->sink = keep_token;
    tap->context = record;
    g_ptr_array_add(model->watches, record);
    return record;
}

int rastrum_watch(rastrum *model, const char *link)
{
    REQUIRE_GIVEN(model, link);
    if (!can_build(model))
        return -1;
    call c = call_begin(model);
    const link_record *record = find_record(model, link);
    if (!record)
        record = add_record(model, link, &c.error);
    return (int)call_end(&c, record ? record->tap->layout->bits : 0);
}

static link_record *require_record(rastrum *model, const char *link)
{
    link_record *record = find_record(model, link);
    if (!record)
        refuse(model, "'%s' is not watched; call rastrum_watch before the run", link);
    return record;
}

static void fill_words(uint32_t *words, int count, const void *bytes, size_t size)
{
    if (words)
        memset(words, 0, count * sizeof *words);
    if (words && bytes)
        memcpy(words, bytes, size);
}

int rastrum_next_token(rastrum *model, const char *link, uint32_t *token, uint32_t *mask, int words)
{
    REQUIRE_GIVEN(model, link && token);
    link_record *record = require_record(model, link);
    if (!record)
        return -1;
    const size_t size = token_bytes(record);
    if (words < (int)(size / sizeof *token))
        return refuse(model, "a token of %s needs %zu words, not %d", link, size / sizeof *token,
                      words);
    const void *next = result_queue_take(&record->tokens, size);
    fill_words(token, words, next, size);
    fill_words(mask, words, result_queue_take(&record->tokens, size), size);
    return next != NULL;
}

int rastrum_field(rastrum *model, const char *link, const char *field, int *lowest_bit)
{
    REQUIRE_GIVEN(model, link && field && lowest_bit);
    const link_record *record = require_record(model, link);
    if (!record)
        return -1;
    const token_layout *layout = record->tap->layout;
    g_autofree const char **names = g_new0(const char *, layout->count + 1);
    for (uint32_t i = 0; i < layout->count; i++) {
        names[i] = layout->numbers[i].name;
        if (g_str_equal(names[i], field)) {
            *lowest_bit = (int)layout->numbers[i].position;
            return (int)layout->numbers[i].bits;
        }
    }
    g_autoptr(GError) error = NULL;
    unknown_word_error(&error, link, 0, "field", field, names);
    return refuse(model, "%s", error->message);
}
