// The questions about offloaded jobs, and the answers to where a job's time goes.
#include "findings/break_even.h"
#include "findings/offload_jobs.h"

static struct vb_word show_percent(double percent) {
    struct vb_word word;
    VB_FORMAT(word.text, "%.*f%%", (percent < 10) + (percent < 0.1), percent);
    return word;
}

struct share {
    const struct vb_record *record; // NULL if there is no share
    struct vb_figure kernel, total;
    double percent;
};

static struct share share_of(struct vb_finding_draft *finding, const struct vb_record *record) {
    struct share share = {0};
    if (vb_offload_time(finding, record, "total", &share.total) &&
        vb_offload_time(finding, record, "kernel", &share.kernel)) {
        share.record = record;
        share.percent = 100 * share.kernel.median / share.total.median;
    }
    return share;
}

static struct share largest_share(struct vb_finding_draft *finding, const struct vb_offload_job *job) {
    const struct vb_record *last = NULL;
    for (const struct vb_record *record; (record = vb_offload_next_size(finding, job->selector, last));)
        last = record;
    return share_of(finding, last);
}

static void describe_share(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                           struct share share) {
    vb_finding_write(finding, "The kernel is %s of a whole %s at %s: %s of %s.",
                     show_percent(share.percent).text, job->noun, vb_offload_show_size(share.record).text,
                     vb_show_figure(share.kernel).text, vb_show_figure(share.total).text);
}

static void describe_parts(struct vb_finding_draft *finding, struct share share) {
    static const char *const names[] = {"allocate", "upload", "dispatch", "download", "free"};
    struct vb_figure parts[VB_COUNT(names)], around = {.rounds = SIZE_MAX};
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        parts[i] = vb_finding_figure(finding, share.record, names[i]);
        if (!parts[i].rounds)
            return;
        if (strcmp(names[i], "dispatch"))
            around = vb_offload_combine(around, 1, parts[i]);
    }
    for (size_t i = 0; i < VB_COUNT(names); i++)
        vb_finding_write(finding, "%s %s %s", i ? "," : " The parts are", names[i],
                         vb_show_time(parts[i].median).text);
    vb_finding_write(finding, "; against the kernel, the time to allocate, copy and free is %s.",
                     vb_show_change(around, share.kernel).text);
}

static void doubt_share(struct vb_finding_draft *finding, struct share share) {
    vb_finding_doubt_if_vague(finding, share.kernel);
    vb_finding_doubt_if_vague(finding, share.total);
}

static void answer_share_of_job(struct vb_finding_draft *finding) {
    const struct vb_offload_job *job = &vb_offload_jobs[finding->variant];
    struct share large = largest_share(finding, job);
    if (large.record) {
        struct share small = share_of(finding, vb_offload_next_size(finding, job->selector, NULL));
        describe_share(finding, job, large);
        describe_parts(finding, large);
        if (small.record && small.record != large.record)
            vb_finding_write(finding, " At %s the kernel is %s of %s.",
                             vb_offload_show_size(small.record).text, show_percent(small.percent).text,
                             vb_show_figure(small.total).text);
        vb_finding_value(finding, large.percent, "%");
        vb_finding_answer(finding, "%s of the whole, at %s.", show_percent(large.percent).text,
                          vb_offload_show_size(large.record).text);
        doubt_share(finding, large);
    }
}

static void answer_share(struct vb_finding_draft *finding) {
    struct share shares[VB_JOB_COUNT];
    for (size_t i = 0; i < VB_JOB_COUNT; i++) {
        finding->gap[0] = '\0';
        shares[i] = largest_share(finding, &vb_offload_jobs[i]);
        vb_finding_write(finding, "%s", i ? " " : "");
        if (shares[i].record)
            describe_share(finding, &vb_offload_jobs[i], shares[i]);
        else
            vb_offload_describe_gap(finding, &vb_offload_jobs[i]);
    }
    if (shares[VB_JOB_ADD].record)
        vb_finding_value(finding, shares[VB_JOB_ADD].percent, "%");
    size_t first = shares[VB_JOB_ADD].record ? VB_JOB_ADD : VB_JOB_MATMUL;
    if (shares[VB_JOB_ADD].record && shares[VB_JOB_MATMUL].record)
        vb_finding_answer(finding, "%s of a %s, %s of a %s.", show_percent(shares[VB_JOB_ADD].percent).text,
                          vb_offload_jobs[VB_JOB_ADD].noun, show_percent(shares[VB_JOB_MATMUL].percent).text,
                          vb_offload_jobs[VB_JOB_MATMUL].noun);
    else if (shares[first].record)
        vb_finding_answer(finding, "%s of a %s.", show_percent(shares[first].percent).text,
                          vb_offload_jobs[first].noun);
    for (size_t i = 0; i < VB_JOB_COUNT; i++)
        if (shares[i].record)
            doubt_share(finding, shares[i]);
}

const struct vb_question vb_offload_questions[] = {
    {"kernel_share", "How much of a job is the kernel?", answer_share,
     .title = "Kernel's share of an offload"},
    {"kernel_share/add", "What is an add's kernel share?", answer_share_of_job, VB_JOB_ADD},
    {"kernel_share/matmul", "What is a matmul's kernel share?", answer_share_of_job, VB_JOB_MATMUL},
    {"break_even", "When is offloading worth it?", vb_break_even, .title = "Size that beats a C loop"},
    {"break_even/add_startup", "When does a cold add win?", vb_break_even_add, VB_CHARGE_STARTUP},
    {"break_even/add_warm", "When does a warm add win?", vb_break_even_add, VB_CHARGE_WARM},
    {"break_even/add_resident", "When does a resident add win?", vb_break_even_add, VB_CHARGE_RESIDENT},
    {"break_even/matmul_startup", "When does a cold matmul win?", vb_break_even_matmul, VB_CHARGE_STARTUP},
    {"break_even/matmul_warm", "When does a warm matmul win?", vb_break_even_matmul, VB_CHARGE_WARM},
    {"break_even/matmul_resident", "When does a resident matmul win?", vb_break_even_matmul,
     VB_CHARGE_RESIDENT},
    {"break_even_blas", "When does a matmul beat a BLAS?", vb_break_even_blas, VB_CHARGE_WARM,
     .title = "Size that beats a BLAS"},
    {"break_even_blas/startup", "When does a cold one beat it?", vb_break_even_blas, VB_CHARGE_STARTUP},
    {"break_even_blas/resident", "When does a resident one win?", vb_break_even_blas, VB_CHARGE_RESIDENT},
    {0},
};
