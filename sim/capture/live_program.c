#include "sim/capture/live_program.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/capture/launch/processes.h"
#include "sim/capture/wire/frames.h"

enum {
    NAP_MS = 100, /* between looks at should_stop */
    /* How long we wait for processes that outlive the program, while none is connected. */
    LINGER_US = 5 * G_USEC_PER_SEC,
    RECEIVE_BYTES = 256 << 10,
};

typedef struct {
    int socket;
    wire_client *client;
    size_t sent; /* of the reply */
    bool deaf;   /* it takes no more replies, though its messages may still be queued */
} connection;

struct live_program {
    input input;
    bool (*should_stop)(void);
    socket_folder *folder;
    processes processes;
    wire_device *device;
    GPtrArray *connections;
    GArray *polled; /* of struct pollfd */
    int64_t last_active;
    bool is_over;
    program_outcome outcome;
    uint8_t buffer[RECEIVE_BYTES];
};

static void close_connection(void *pointer)
{
    connection *c = pointer;
    client_free(c->client);
    close(c->socket);
    g_free(c);
}

static void accept_connection(live_program *p)
{
    const int socket = accept4(p->folder->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket < 0) {
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
            device_refuse(p->device, "cannot accept another connection: %s", g_strerror(errno));
        return;
    }
    const connection c = {.socket = socket, .client = client_new(p->device)};
    g_ptr_array_add(p->connections, g_memdup2(&c, sizeof c));
    p->outcome.connected = true;
}

/* Returns whether all of it has gone. */
static bool send_reply(connection *c)
{
    GByteArray *reply = client_reply(c->client);
    while (c->sent < reply->len && !c->deaf) {
        const ssize_t sent =
            send(c->socket, reply->data + c->sent, reply->len - c->sent, MSG_NOSIGNAL);
        if (sent < 0 && errno == EAGAIN)
            return false;
        c->deaf = sent < 0 && errno != EINTR;
        c->sent += MAX(sent, 0);
    }
    g_byte_array_set_size(reply, 0);
    c->sent = 0;
    return true;
}

/* Returns false once the other side has gone. */
static bool receive(live_program *p, connection *c)
{
    const ssize_t count = recv(c->socket, p->buffer, sizeof p->buffer, 0);
    if (count > 0)
        client_receive(c->client, p->buffer, count);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

/* Acts on what has arrived, up to the end of a frame. That frame's reply waits for the next call,
 * so the program goes on only once the frame has been recorded. */
static void decode_arrivals(live_program *p, uint64_t frames)
{
    for (guint i = 0; i < p->connections->len; i++) {
        connection *c = p->connections->pdata[i];
        while (p->device->frames == frames && !device_has_failed(p->device) && send_reply(c) &&
               client_step(c->client))
            continue;
    }
}

static void watch(live_program *p, int fd, short events)
{
    const struct pollfd entry = {.fd = fd, .events = events};
    g_array_append_val(p->polled, entry);
}

static void await_arrivals(live_program *p)
{
    const guint count = p->connections->len;
    g_array_set_size(p->polled, 0);
    for (guint i = 0; i < count; i++) {
        const connection *c = p->connections->pdata[i];
        watch(p, c->socket, client_reply(c->client)->len ? POLLOUT : POLLIN);
    }
    watch(p, p->folder->listener, POLLIN);
    watch(p, p->processes.wakeup, POLLIN);
    struct pollfd *polled = (struct pollfd *)p->polled->data;
    if (poll(polled, p->polled->len, NAP_MS) <= 0)
        return;
    for (guint i = count; i-- > 0;)
        if (polled[i].revents && polled[i].events == POLLIN &&
            !receive(p, p->connections->pdata[i]))
            g_ptr_array_remove_index(p->connections, i);
    if (polled[count].revents)
        accept_connection(p);
    if (polled[count + 1].revents)
        processes_remain(&p->processes);
}

static bool has_come_to_an_end(live_program *p)
{
    const int64_t now = g_get_monotonic_time();
    if (p->processes.program || p->connections->len) {
        p->last_active = now;
        return false;
    }
    const bool remain = processes_remain(&p->processes);
    accept_connection(p);
    if (p->connections->len || (remain && now - p->last_active < LINGER_US))
        return false;
    const int status = p->processes.wait_status;
    p->outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    p->outcome.exit_status = p->outcome.signal ? 128 + p->outcome.signal : WEXITSTATUS(status);
    p->outcome.left_processes = remain;
    return true;
}

/* A script that started the program passes its signal on as a status, as we do. */
static bool was_killed(program_outcome outcome)
{
    return outcome.exit_status > 128 && outcome.exit_status < 128 + NSIG;
}

static void serve_until_frame_ends(live_program *p)
{
    wire_device *d = p->device;
    const uint64_t frames = d->frames;
    while (!p->is_over && !p->should_stop()) {
        decode_arrivals(p, frames);
        if (d->frames != frames || device_has_failed(d))
            return;
        p->is_over = has_come_to_an_end(p);
        if (!p->is_over)
            await_arrivals(p);
        else if (!was_killed(p->outcome))
            frame_end_last(d);
    }
}

static play_result play_frame(input *in, command_sink sink, void *context, GError **error)
{
    live_program *p = (live_program *)in;
    wire_device *d = p->device;
    const uint64_t frames = d->frames;
    d->sink = sink;
    d->sink_context = context;
    serve_until_frame_ends(p);
    d->sink = NULL;
    if (d->error) {
        input_error(error, in->name, 0, "%s", d->error->message);
        return PLAY_FAILED;
    }
    return d->stopped ? PLAY_STOPPED : d->frames != frames ? PLAY_FRAME : PLAY_ENDED;
}

/* The sockets are still open, or Mesa would abort with a message and perhaps a core dump. */
program_outcome live_program_finish(live_program *p)
{
    if (!p->is_over)
        processes_end(&p->processes);
    p->is_over = true;
    return p->outcome;
}

static void free_program(input *in)
{
    live_program *p = (live_program *)in;
    live_program_finish(p);
    processes_clear(&p->processes);
    g_ptr_array_unref(p->connections);
    g_array_unref(p->polled);
    device_free(p->device);
    socket_folder_remove(p->folder);
    g_free(p);
}

live_program *live_program_start(char *const *argv, bool (*should_stop)(void), GError **error)
{
    static const input_type type = {.play_frame = play_frame, .free = free_program};
    socket_folder *folder = socket_folder_open(error);
    if (!folder)
        return NULL;
    live_program *p = g_new0(live_program, 1);
    p->input = (input){.type = &type, .name = argv[0]};
    p->should_stop = should_stop;
    p->folder = folder;
    p->device = device_new(NULL, NULL);
    p->connections = g_ptr_array_new_with_free_func(close_connection);
    p->polled = g_array_new(false, false, sizeof(struct pollfd));
    if (processes_start(&p->processes, argv, folder, error))
        return p;
    free_program(&p->input);
    return NULL;
}

input *live_program_input(live_program *p)
{
    return &p->input;
}
