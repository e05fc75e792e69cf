#include "pipeline/memory/memory.h"

#include <assert.h>

#include "pipeline/activity.h"
#include "pipeline/memory/crossbar.h"

static const param_info memory_param_info[] = {MEMORY_PARAMS(PARAM_INFO)};
const unit_type memory_type = {"memory",
                               "everything from the units' caches to DRAM",
                               memory_param_info,
                               COUNT_OF(memory_param_info),
                               NULL,
                               0};

#define LINK_NAMES(name, meaning) {#name "_requests", #name "_replies"},
static const struct {
    const char *requests, *replies;
} link_names[] = {MEMORY_CLIENTS(LINK_NAMES)};

void memory_attach(board *b, memory_link *link, memory_client client, const stage *requester,
                   uint32_t most_replies)
{
    assert(b->memory_link_count < MAX_MEMORY_LINKS);
    link->client = client;
    link->replies.name = link_names[client].replies;
    link->most_replies = most_replies;
    link->pending_mask = ring_mask(most_replies);
    link->pending = clock_allocate(b->clock, link->pending_mask + 1, sizeof(pending_reply));
    clock_add_link(b->clock, &link->requests, requester, link_names[client].requests,
                   memory_request_format(), 1, BOARD_PARAMS(b, crossbar).queue_depth);
    b->memory_links[b->memory_link_count++] = link;
}

void memory_connect(board *b, memory_link *link, const stage *server)
{
    fifo_connect_credits(&link->requests, server);
    clock_add_link(b->clock, &link->replies, server, link->replies.name, memory_reply_format(), 1,
                   link->most_replies);
}

void memory_attach_cleaner(board *b, memory_link *link, const stage *s)
{
    memory_attach(b, link, CLIENT_color, s, 1);
    MEMORY_NAME_LINK(*link, "clean");
    fifo_connect_credits(&link->replies, s);
    link->has_l2 = !BOARD_PARAMS(b, memory).ideal;
}

bool memory_clean_l2(memory_link *link, work_statistics *account, cycle now)
{
    if (!link->has_l2)
        return true;
    replies_take(link, now + 1);
    if (!link->is_cleaning) {
        memory_begin_request(link)->cleans_l2 = true;
        memory_send(link, 1, account, now);
    }
    link->is_cleaning = !reply_await(link, link->requested, now);
    return !link->is_cleaning;
}

bool memory_await_room(memory_link *link, cycle now)
{
    crossbar *memory = link->requests.consumer->unit;
    crossbar_run(memory, now + 1);
    const bool has_room = fifo_await_room(&link->requests, now);
    if (fifo_is_full(&link->requests))
        memory->schedule.awaited |= link->bit;
    crossbar_plan(memory, now);
    return has_room;
}

void memory_catch_up(crossbar *memory, cycle end)
{
    l2_cache *l2 = &memory->l2;
    if (end)
        crossbar_run(memory, end);
    crossbar_settle(memory, end);
    follower_settle(&l2->follower, end);
    for (uint32_t i = 0; i < l2->dram.param.channels; i++)
        follower_settle(&l2->dram.channels[i].follower, end);
    for (uint32_t i = 0; i < memory->link_count; i++)
        replies_take(memory->links[i], end);
}

void memory_change_pace(crossbar *memory, cycle now)
{
    const bool in_step = stage_is_in_step(&memory->stage);
    for (uint32_t i = 0; i < memory->link_count; i++) {
        fifo_wake_for_tokens(&memory->links[i]->requests, in_step, now);
        fifo_wake_for_tokens(&memory->links[i]->replies, in_step, now);
    }
    memory->schedule.lag = in_step ? 0 : crossbar_most_lag(memory);
    alarm_set(&memory->stage.alarm, memory->schedule.due = now);
    alarm_set(&memory->l2.follower.stage.alarm, now);
    for (uint32_t i = 0; i < memory->l2.dram.param.channels; i++)
        alarm_set(&memory->l2.dram.channels[i].follower.stage.alarm, now);
}

void memory_close_account(crossbar *memory, work_statistics *account)
{
    for (link_set links = memory->schedule.in_use; links; links &= links - 1) {
        const fifo *requests = &memory->links[first_link_of(links)]->requests;
        fifo_slot *slot = requests->head;
        do {
            memory_request *request = (memory_request *)(slot + 1);
            if (request->account == account)
                request->account = &memory->unclaimed;
        } while ((slot = slot->next) != requests->tail);
    }
    statistics_add(account, &memory->unclaimed);
    memory->unclaimed = (work_statistics){0};
}
