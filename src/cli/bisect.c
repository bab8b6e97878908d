#include "cli/bisect.h"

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
