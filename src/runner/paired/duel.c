#include "runner/paired/duel.h"

#include "base/random.h"

static bool ask(struct vb_duel *duel, enum vb_op op, uint32_t side, struct vb_reply *reply,
                struct vb_error *error) {
    struct vb_request request = vb_request_make(op, side, op == VB_OP_LOAD ? duel->sides[side] : NULL);
    request.batch = duel->batch;
    duel->side = side;
    request.settled_ns = duel->settled_ns[side];
    if (!vb_run_revive(duel->run, error) || !vb_client_call(&duel->run->client, &request, reply, NULL, error))
        return false;
    if (op == VB_OP_TAKE)
        duel->settled_ns[side] = reply->settled_ns;
    return true;
}

static bool ask_both(struct vb_duel *duel, enum vb_op op, uint32_t first, struct vb_reply replies[2],
                     struct vb_error *error) {
    return ask(duel, op, first, &replies[first], error) && ask(duel, op, !first, &replies[!first], error);
}

static void release(struct vb_run *run, uint32_t slot) {
    struct vb_request request = vb_request_make(VB_OP_RELEASE, slot, NULL);
    struct vb_reply reply;
    struct vb_error ignored;
    if (vb_client_is_up(&run->client))
        vb_client_call(&run->client, &request, &reply, NULL, &ignored);
}

static bool take_round(struct vb_duel *duel, uint32_t first, struct vb_error *error) {
    struct vb_reply replies[2];
    size_t count = duel->pairs.count;
    if (!ask_both(duel, VB_OP_LOAD, first, replies, error))
        return false;
    for (uint32_t i = 0; i < duel->per_round && count < VB_MAX_PAIRS; i++, count++) {
        if (!ask_both(duel, VB_OP_TAKE, (uint32_t)vb_random_below(duel->random, 2), replies, error))
            return false;
        duel->host_timed += !vb_pairs_put(&duel->pairs, count, replies);
    }
    if (!ask_both(duel, VB_OP_CHECK, first, replies, error))
        return false;
    duel->pairs.count = count;
    return true;
}

bool vb_duel_run(struct vb_duel *duel, struct vb_error *error) {
    bool ok = true;
    for (uint32_t round = 0; ok && round < duel->rounds; round++) {
        ok = take_round(duel, round % 2, error);
        release(duel->run, 0);
        release(duel->run, 1);
    }
    return ok;
}

bool vb_try_case(struct vb_run *run, const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_duel alone = {.run = run, .sides = {bench_case}, .batch = 1};
    struct vb_reply reply;
    bool ok = ask(&alone, VB_OP_LOAD, 0, &reply, error) && ask(&alone, VB_OP_TAKE, 0, &reply, error) &&
              ask(&alone, VB_OP_CHECK, 0, &reply, error);
    release(run, 0);
    return ok;
}
