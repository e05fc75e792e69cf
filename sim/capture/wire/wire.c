#include "sim/capture/wire/caps.h"
#include "sim/capture/wire/context.h"
#include "sim/capture/wire/frames.h"
#include "sim/capture/wire/front_buffer.h"
#include "sim/capture/wire/packets.h"
#include "sim/capture/wire/transfers.h"

typedef struct {
    uint32_t length, kind;
} message_header;

enum { ANY_LENGTH = -1, TRANSFER_WORDS = sizeof(transfer) / 4 };

static const struct {
    const char *name;
    int words;
} messages[] = {
    [MESSAGE_GET_CAPS] = {"GET_CAPS", 0},
    [MESSAGE_CREATE_RESOURCE] = {"RESOURCE_CREATE", sizeof(resource_request) / 4},
    [MESSAGE_DESTROY_RESOURCE] = {"RESOURCE_UNREF", 1},
    [MESSAGE_GET] = {"TRANSFER_GET", TRANSFER_WORDS},
    [MESSAGE_PUT] = {"TRANSFER_PUT", ANY_LENGTH},
    [MESSAGE_SUBMIT] = {"SUBMIT_CMD", ANY_LENGTH},
    [MESSAGE_WAIT] = {"RESOURCE_BUSY_WAIT", 2},
    [MESSAGE_HELLO] = {"CREATE_RENDERER", ANY_LENGTH},
    [MESSAGE_GET_CAPS2] = {"GET_CAPS2", 0},
    [MESSAGE_PING] = {"PING_PROTOCOL_VERSION", 0},
    [MESSAGE_VERSION] = {"PROTOCOL_VERSION", 1},
};

wire_client *client_new(wire_device *d)
{
    wire_client *c = g_new0(wire_client, 1);
    c->device = d;
    c->received = g_byte_array_new();
    c->reply = g_byte_array_new();
    for (int i = 0; i < MOST_SHOWN_WINDOWS; i++)
        c->shown[i].bytes = g_byte_array_new();
    c->words = g_array_sized_new(false, false, sizeof(uint32_t), TRANSFER_WORDS);
    c->resources = g_hash_table_new_full(NULL, NULL, NULL, release_resource);
    c->objects = g_hash_table_new_full(NULL, NULL, NULL, free_object);
    c->contexts = g_hash_table_new_full(NULL, NULL, NULL, free_context);
    return c;
}

void client_free(wire_client *c)
{
    drawing_forget(&c->drawn);
    if (!c->device->drawn.any)
        drawing_forget(&c->device->drawn);
    g_hash_table_unref(c->contexts);
    g_hash_table_unref(c->objects);
    g_hash_table_unref(c->resources);
    g_array_unref(c->words);
    for (int i = 0; i < MOST_SHOWN_WINDOWS; i++)
        g_byte_array_unref(c->shown[i].bytes);
    g_byte_array_unref(c->reply);
    g_byte_array_unref(c->received);
    g_free(c);
}

bool check_new_handle(wire_client *c, GHashTable *table, uint32_t handle, uint32_t most,
                      const char *what)
{
    if (!handle || g_hash_table_contains(table, GUINT_TO_POINTER(handle)))
        return device_refuse(c->device, "%s handle %u is not free", what, handle);
    return g_hash_table_size(table) < most ||
           device_refuse(c->device, "a process may have at most %u %ss", most, what);
}

void client_receive(wire_client *c, const void *bytes, size_t count)
{
    g_byte_array_remove_range(c->received, 0, c->decoded);
    c->decoded = 0;
    g_byte_array_append(c->received, bytes, count);
}

GByteArray *client_reply(const wire_client *c)
{
    return c->reply;
}

/* Replies with a header, and `length` zeros: version 0, or "not busy". */
static bool reply_zeros(wire_client *c, uint32_t kind, uint32_t length)
{
    const uint32_t words[] = {length, kind, 0};
    return g_byte_array_append(c->reply, (const uint8_t *)words, 4 * (2 + length));
}

/* Mesa reads an image as WAIT, GET, WAIT, and shows a window as GET, WAIT. In the second case it
 * takes the WAIT's reply before the pixels, so that reply goes first. */
static bool get(wire_client *c, const transfer *t, uint32_t awaited)
{
    wire_resource *image = find_resource(c, t->handle, WIRE_IMAGE);
    const bool is_swap = image && image->displayed && awaited != t->handle;
    c->next_wait = is_swap ? WAIT_ANSWERED : WAIT_AFTER_READ;
    if (is_swap)
        reply_zeros(c, MESSAGE_WAIT, 1);
    if ((!is_swap && !front_before_read(c, image)) || !transfer_get(c, t))
        return false;
    if (is_swap)
        front_note_shown(c, t);
    const image_slice slice = {t->level, t->box.layer};
    return !image || (is_swap ? frame_swap(c, image, slice) : frame_read(c, image, slice));
}

/* Nothing is ever busy: whatever needs the GPU's results runs the clock until they are there. */
static bool wait_for(wire_client *c, uint32_t handle, wait_role role)
{
    if (role != WAIT_ANSWERED)
        reply_zeros(c, MESSAGE_WAIT, 1);
    c->awaited = role == WAIT_ALONE ? handle : 0;
    const wire_resource *signal = find_resource(c, handle, WIRE_SIGNAL);
    const bool is_fence = signal && signal->bytes == FENCE_BYTES;
    return !is_fence || frame_finish(c);
}

/* `data` is what follows a PUT's words. */
static bool act(wire_client *c, uint32_t kind, const uint8_t *data)
{
    const void *body = c->words->data;
    const uint32_t *word = body;
    const uint32_t awaited = c->awaited;
    const wait_role role = c->next_wait;
    c->awaited = 0;
    c->next_wait = WAIT_ALONE;
    switch (kind) {
    case MESSAGE_GET_CAPS:
    case MESSAGE_GET_CAPS2:
        append_caps(c->reply, kind == MESSAGE_GET_CAPS ? 1 : 2);
        return true;
    case MESSAGE_CREATE_RESOURCE:
        return create_resource(c, body);
    case MESSAGE_DESTROY_RESOURCE:
        return destroy_resource(c, word[0]);
    case MESSAGE_GET:
        return get(c, body, awaited);
    case MESSAGE_PUT:
        return front_before_read(c, find_resource(c, word[0], WIRE_IMAGE)) &&
               transfer_put(c, body, data);
    case MESSAGE_SUBMIT:
        return run_packets(c, word, c->words->len);
    case MESSAGE_WAIT:
        return wait_for(c, word[0], role);
    case MESSAGE_PING:
    case MESSAGE_VERSION:
        return reply_zeros(c, kind, kind == MESSAGE_VERSION);
    default: /* HELLO gives the program's name */
        return true;
    }
}

static bool check_header(wire_client *c, message_header h)
{
    if (h.kind >= G_N_ELEMENTS(messages) || !messages[h.kind].name)
        return device_refuse(c->device,
                             "vtest message %u is unknown (Mesa garbles its messages if two "
                             "threads call OpenGL at once)",
                             h.kind);
    const bool is_put = h.kind == MESSAGE_PUT;
    const int words = messages[h.kind].words;
    const uint32_t least = is_put ? TRANSFER_WORDS : MAX(words, 0);
    const uint32_t most = is_put                ? TRANSFER_WORDS + MAX_WIRE_UPLOAD_BYTES / 4
                          : words == ANY_LENGTH ? MAX_WIRE_MESSAGE_BYTES / 4
                                                : least;
    return (h.length >= least && h.length <= most) ||
           device_refuse(c->device, "%s has the length %u, which is outside %u to %u",
                         messages[h.kind].name, h.length, least, most);
}

/* A HELLO's length is in bytes. A PUT's is rounded up, but its data is not padded. */
static bool measure_data(wire_client *c, message_header h, size_t *bytes)
{
    *bytes = h.kind == MESSAGE_HELLO ? h.length : 0;
    if (h.kind != MESSAGE_PUT)
        return true;
    *bytes = ((const transfer *)c->words->data)->bytes;
    return (*bytes + 3) / 4 == h.length - TRANSFER_WORDS ||
           device_refuse(c->device, "TRANSFER_PUT of %zu bytes has the length %u", *bytes,
                         h.length);
}

bool client_step(wire_client *c)
{
    const size_t left = c->received->len - c->decoded;
    message_header h;
    if (left < sizeof h || device_has_failed(c->device))
        return false;
    const uint8_t *start = c->received->data + c->decoded;
    memcpy(&h, start, sizeof h);
    const size_t words = h.kind == MESSAGE_PUT     ? TRANSFER_WORDS
                         : h.kind == MESSAGE_HELLO ? 0
                                                   : h.length;
    const size_t before_data = sizeof h + 4 * words;
    if (!check_header(c, h) || left < before_data)
        return false;
    g_array_append_vals(g_array_set_size(c->words, 0), start + sizeof h, words);
    size_t data_bytes;
    if (!measure_data(c, h, &data_bytes) || left < before_data + data_bytes)
        return false;
    c->decoded += before_data + data_bytes;
    if (!act(c, h.kind, start + before_data) && h.kind != MESSAGE_SUBMIT)
        g_prefix_error(&c->device->error, "%s: ", messages[h.kind].name);
    return !device_has_failed(c->device);
}
