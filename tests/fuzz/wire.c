/* The decoder of Mesa's messages, with a GPU behind it. An input is one connection's bytes. */
#include "sim/capture/wire/frames.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { PIECE_BYTES = 701 }; /* so that messages arrive in parts */
    gpu *g = fuzz_gpu_create();
    wire_device *device = device_new(fuzz_submit, g);
    wire_client *client = client_new(device);
    for (size_t done = 0; done < size; done += PIECE_BYTES) {
        client_receive(client, data + done, MIN(PIECE_BYTES, size - done));
        while (client_step(client))
            g_byte_array_set_size(client_reply(client), 0);
    }
    client_free(client);
    frame_end_last(device);
    device_free(device);
    gpu_destroy(g);
    return 0;
}
