// Whatever is done to both sides is done in an order that a coin decides, so that neither is always the first
// to start, to allocate or to run. One case is loaded at a time, and one worker is busy at a time.
#include "runner/paired/interleave.h"

#include "base/random.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

struct turns {
    struct vb_ab *ab;
    uint64_t *random;
    size_t side; // of the last request, which is the one at fault if that failed
};

bool vb_blame_side(size_t side, struct vb_error *error) {
    if (error->code != VB_ERR_CANCELLED)
        vb_error_set(error, error->code, "side %c: %s", side ? 'B' : 'A', error->message);
    return false;
}

void vb_contest_forfeit(struct vb_ab *ab, struct vb_contest *contest, const enum vb_status statuses[2],
                        const char *const reasons[2]) {
    static const char *const verbs[] = {
        [VB_SKIPPED] = "skipped", [VB_WRONG] = "wrong", [VB_FAILED] = "failed"};
    struct vb_judgement *judgement = contest->judgement;
    bool broken[2],
        alike = reasons[0] && reasons[1] && statuses[0] == statuses[1] && !strcmp(reasons[0], reasons[1]);
    struct vb_text text = {0};
    for (size_t side = 0; side < 2; side++) {
        broken[side] = reasons[side] && statuses[side] != VB_SKIPPED;
        if (reasons[side] && !(alike && side))
            vb_text_add(&text, "%s%s on %s: %s", text.length ? "; " : "", verbs[statuses[side]],
                        alike  ? "both sides"
                        : side ? "side B"
                               : "side A",
                        reasons[side]);
    }
    struct vb_judgement ended = {.verdict = VB_INCOMPARABLE, .regression = broken[1] && !reasons[0]};
    VB_COPY(ended.id, judgement->id);
    VB_COPY(ended.reason, vb_text_string(&text));
    vb_text_free(&text);
    *judgement = ended;
    ab->faults += broken[0] || broken[1];
    contest->open = false;
}

static void stop_workers(struct vb_ab *ab) {
    for (size_t side = 0; side < 2; side++) {
        struct vb_error error;
        if (vb_client_close(&ab->sides[side].client, &error))
            continue;
        vb_blame_side(side, &error);
        if (!strstr(vb_text_string(&ab->notes), error.message))
            vb_text_add(&ab->notes, "%s\n", error.message);
    }
}

static bool start_workers(struct turns *s, struct vb_error *error) {
    size_t first = vb_random_below(s->random, 2);
    for (size_t turn = 0; turn < 2; turn++)
        if (!vb_run_revive(&s->ab->sides[first ^ turn], error))
            return vb_blame_side(first ^ turn, error);
    return true;
}

static bool ask_both(struct turns *s, enum vb_op op, struct vb_contest *contest, struct vb_reply replies[2],
                     struct vb_error *error) {
    struct vb_request request = vb_request_make(op, 0, contest->bench_case);
    request.batch = contest->batch;
    size_t first = vb_random_below(s->random, 2);
    for (size_t turn = 0; turn < 2; turn++) {
        s->side = first ^ turn;
        request.settled_ns = contest->settled_ns[s->side];
        if (!vb_client_call(&s->ab->sides[s->side].client, &request, &replies[s->side], NULL, error))
            return false;
        if (op == VB_OP_TAKE)
            contest->settled_ns[s->side] = replies[s->side].settled_ns;
    }
    return true;
}

static bool take_round(struct turns *s, struct vb_contest *contest, struct vb_error *error) {
    struct vb_reply replies[2];
    struct vb_pairs *pairs = &contest->pairs;
    size_t count = pairs->count;
    if (!ask_both(s, VB_OP_LOAD, contest, replies, error))
        return false;
    for (uint32_t i = 0; i < s->ab->sampling.samples && count < VB_MAX_PAIRS; i++, count++) {
        if (!ask_both(s, VB_OP_TAKE, contest, replies, error))
            return false;
        bool timestamped = vb_pairs_put(pairs, count, replies);
        contest->host_timed += !timestamped && !contest->bench_case->bench->host;
    }
    if (!ask_both(s, VB_OP_CHECK, contest, replies, error))
        return false;
    pairs->count = count;
    return ask_both(s, VB_OP_RELEASE, contest, replies, error);
}

// False if the trouble is not the case's.
static bool visit(struct turns *s, struct vb_contest *contest, struct vb_error *error) {
    if (!start_workers(s, error))
        return false;
    if (take_round(s, contest, error))
        return true;
    if (error->code == VB_ERR_CANCELLED)
        return false;
    enum vb_status status = vb_status_of(error);
    const char *reasons[2] = {NULL, NULL};
    reasons[s->side] = error->message;
    vb_contest_forfeit(s->ab, contest, (enum vb_status[]){status, status}, reasons);
    // Both start again, or one side would go on with an older process than the other.
    stop_workers(s->ab);
    return true;
}

bool vb_interleave(struct vb_ab *ab, struct vb_contest *contests, size_t count, const char *name,
                   uint64_t *random, struct vb_error *error) {
    uint32_t *order = calloc(count + 1, sizeof *order), rounds = ab->sampling.rounds;
    if (!order)
        return vb_fail_memory(error);
    char stage[64];
    struct turns s = {.ab = ab, .random = random};
    struct vb_progress progress = {.stage = stage};
    for (uint32_t i = 0; i < count; i++)
        if (contests[i].open)
            order[progress.total++] = i;
    bool ok = true;
    double started = vb_now();
    for (uint32_t round = 0; ok && round < rounds; round++) {
        VB_FORMAT(stage, "%s %u of %u", name, round + 1, rounds);
        vb_shuffle(random, order, progress.total);
        for (size_t i = 0; ok && i < progress.total; i++) {
            struct vb_contest *contest = &contests[order[i]];
            if (!contest->open)
                continue;
            progress.id = contest->judgement->id;
            progress.fraction = (round + (double)i / (double)progress.total) / rounds;
            progress.left_ns = round || i > 2 ? (vb_now() - started) * (1 / progress.fraction - 1) : 0;
            if (ab->progress)
                ab->progress(ab->context, &progress);
            ok = visit(&s, contest, error);
        }
        stop_workers(ab);
    }
    free(order);
    return ok;
}
