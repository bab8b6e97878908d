#include "cli/show_formats.h"

#include "cli/cli.h"

const char *const vb_show_formats[] = {
    [VB_SHOW_TABLE] = "table",
    [VB_SHOW_CSV] = "csv",
    [VB_SHOW_MARKDOWN] = "markdown",
    [VB_SHOW_GBENCH] = "gbench",
    [VB_SHOW_HTML] = "html",
    [VB_SHOW_JSON] = "json",
    NULL,
};
