// The formats of `show`, which shows both results and saved verdicts.
#pragma once

// These are indices into vb_show_formats.
enum vb_show_format {
    VB_SHOW_TABLE,
    VB_SHOW_CSV,
    VB_SHOW_MARKDOWN,
    VB_SHOW_GBENCH,
    VB_SHOW_HTML,
    VB_SHOW_JSON
};
