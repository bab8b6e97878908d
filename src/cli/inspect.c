#include "cli/cli.h"

int vb_cli_inspect(const struct vb_options *options) {
    (void)options;
    return vb_cli_fail(&(struct vb_error){VB_ERR_USAGE, "inspect is not implemented"});
}
