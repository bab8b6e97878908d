#include "cli/bisect.h"

#include "compare/gate.h"

#include <string.h>

bool vb_cli_skip_commit(struct vb_cli *cli) {
    if (!cli->options->bisect || cli->error.code == VB_ERR_CANCELLED)
        return false;
    vb_cli_fail(&cli->error);
    vb_cli_note("--bisect: skip this commit, because a side did not load or run");
    cli->status = VB_BISECT_SKIP;
    return true;
}

int vb_cli_abort_bisect(int argc, char **argv, int status) {
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "--bisect"))
            return VB_MAX(status, VB_BISECT_ABORT);
    return status;
}

// One wrong answer sends the whole search astray, so a commit is good only if nothing could hide a
// regression.
int vb_cli_bisect_status(const struct vb_options *options, const struct vb_comparison *comparison) {
    struct vb_gate gate = vb_gate_of_comparisons(comparison, 1);
    bool is_bad = gate.regressions || gate.changed || (options->strict && (gate.lost || gate.differing));
    if (is_bad && !gate.doubtful) {
        vb_cli_note("--bisect: this commit is bad");
        return VB_BISECT_BAD;
    }
    if (gate.incomplete) {
        vb_cli_note("--bisect: skip this commit, because these were not judged: %s", gate.unjudged.text);
        return VB_BISECT_SKIP;
    }
    vb_cli_note("--bisect: this commit is good");
    return VB_BISECT_GOOD;
}
