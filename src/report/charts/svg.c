#include "report/charts/svg.h"

#include "report/escape.h"

#include <string.h>

// Every rule is under .vbc and there are no ids, so that a page can hold any number of charts. The colours
// are Okabe and Ito's. A chart has its own background, because an image's scheme may not be its page's.
static const char stylesheet[] =
    ".vbc{--p:#fff;--i:#1f2328;--m:#59636e;--g:#dde2e8;"
    "--c0:#0072b2;--c1:#d55e00;--c2:#009e73;--c3:#cc79a7;--c4:#e69f00;--c5:#444;"
    "font:14px Arial,Helvetica,sans-serif}"
    "@media(prefers-color-scheme:dark){.vbc{--p:#0d1117;--i:#e6edf3;--m:#9da7b3;--g:#2c333c;"
    "--c0:#56b4e9;--c1:#f0803c;--c2:#1fb58c;--c3:#e08fc0;--c4:#f0e442;--c5:#d0d7de}}"
    ".vbc text{fill:var(--i)}.vbc .vm{fill:var(--m)}.vbc .vp{fill:var(--p)}"
    ".vbc .vg{stroke:var(--g)}.vbc .vi{stroke:var(--m)}.vbc .vs{fill:var(--g);opacity:.35}"
    ".vbc .vh{fill:var(--p);stroke:currentColor;stroke-width:1.5}"
    ".vbc .vl{fill:none;stroke:currentColor;stroke-linejoin:round}"
    ".vbc .v0{color:var(--c0)}.vbc .v1{color:var(--c1)}.vbc .v2{color:var(--c2)}"
    ".vbc .v3{color:var(--c3)}.vbc .v4{color:var(--c4)}.vbc .v5{color:var(--c5)}";

void vb_svg_write(const struct vb_svg *svg, struct vb_text *out, const char *title) {
    double height = svg->y + 8;
    vb_text_add(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"vbc\" role=\"img\" width=\"%d\" "
                "height=\"%.0f\" viewBox=\"0 0 %d %.0f\"><title>",
                VB_SVG_WIDTH, height, VB_SVG_WIDTH, height);
    vb_add_xml(out, title);
    vb_text_add(out,
                "</title><style>%s</style>\n<rect class=\"vp\" width=\"100%%\" height=\"100%%\" rx=\"6\"/>",
                stylesheet);
    vb_text_append(out, vb_text_string(&svg->body), svg->body.length);
    vb_text_add(out, "</svg>\n");
    out->failed |= svg->body.failed;
}

// Ends a start tag that is still open, and its element.
static void close_with_tooltip(struct vb_svg *svg, const char *element, const char *tooltip) {
    if (!tooltip) {
        vb_text_add(&svg->body, "/>");
        return;
    }
    vb_text_add(&svg->body, "><title>");
    vb_add_xml(&svg->body, tooltip);
    vb_text_add(&svg->body, "</title></%s>", element);
}

static double byte_width(char byte) {
    if (vb_continues_character(byte))
        return 0;
    if ((unsigned char)byte >= 0x80)
        return (unsigned char)byte >= 0xf0 ? 19 : 14.5;
    if (strchr(" .,:;!|'/\\()[]-fijlrtI", byte))
        return 4.7;
    if (strchr("mwMW%@", byte))
        return 14.2;
    return (byte >= 'A' && byte <= 'Z') || byte == '&' ? 10.9 : 8.2;
}

double vb_svg_text_width(const char *text) {
    double width = 0;
    for (; *text; text++)
        width += byte_width(*text);
    return width;
}

// Both ends stay, because names that begin alike are told apart by their ends.
static void add_without_middle(struct vb_text *out, const char *text, double max_width) {
    const char *head = text, *tail = text + strlen(text);
    double half = (max_width - vb_svg_text_width("...")) / 2;
    for (double used = 0; head < tail && used + byte_width(*head) <= half; head++)
        used += byte_width(*head);
    for (double used = 0; tail > head && used + byte_width(tail[-1]) <= half; tail--)
        used += byte_width(tail[-1]);
    while (vb_continues_character(*tail))
        tail++;
    vb_add_xml(out, vb_phrase("%.*s...", (int)(head - text), text).text);
    vb_add_xml(out, tail);
}

void vb_svg_text(struct vb_svg *svg, struct vb_label label, const char *text) {
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    double max_width =
        (label.max_width > 0 ? label.max_width : VB_SVG_RIGHT - VB_SVG_LEFT) / (label.bold ? 1.1 : 1);
    bool cut = vb_svg_text_width(text) > max_width;
    vb_text_add(&svg->body, "<text x=\"%.0f\" y=\"%.0f\"%s%s%s>", label.x, label.y + 5, anchors[label.anchor],
                label.muted ? " class=\"vm\"" : "", label.bold ? " font-weight=\"bold\"" : "");
    bool has_tooltip = label.tooltip && *label.tooltip;
    if (cut || has_tooltip) {
        vb_text_add(&svg->body, "<title>");
        vb_add_xml(&svg->body, has_tooltip ? label.tooltip : text);
        vb_text_add(&svg->body, "</title>");
    }
    if (cut)
        add_without_middle(&svg->body, text, max_width);
    else
        vb_add_xml(&svg->body, text);
    vb_text_add(&svg->body, "</text>");
}

void vb_svg_heading(struct vb_svg *svg, const char *text) {
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, svg->y + 16, .bold = true}, text);
    svg->y += 28;
}

void vb_svg_device(struct vb_svg *svg, double x, const struct vb_report_model_device *device,
                   const char *note, const char *tooltip) {
    struct vb_phrase right =
        vb_phrase("%s%s%s", device->software ? "software" : "", device->software && *note ? ", " : "", note);
    double y = svg->y + VB_SVG_LINE / 2.0;
    vb_svg_text(svg,
                (struct vb_label){x, y, .max_width = VB_SVG_RIGHT - x - vb_svg_text_width(right.text) - 6},
                device->label);
    if (*right.text)
        vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT, y, VB_END, .muted = true, .tooltip = tooltip},
                    right.text);
    svg->y += VB_SVG_LINE;
}

void vb_svg_rule(struct vb_svg *svg, enum vb_rule rule, double x1, double y1, double x2, double y2) {
    vb_text_add(&svg->body, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"%s/>",
                rule == VB_GRID ? "vg" : "vi", x1, y1, x2, y2,
                rule == VB_DASHED ? " stroke-dasharray=\"3 3\"" : "");
}

void vb_svg_shade(struct vb_svg *svg, double left, double height) {
    vb_text_add(&svg->body, "<path class=\"vs\" d=\"M%.0f %.0fH%dv%.0fH%.0fz\"/>", left, svg->y, VB_SVG_RIGHT,
                height, left);
}

void vb_svg_group(struct vb_svg *svg, struct vb_marker marker) {
    vb_text_add(&svg->body, "\n<g class=\"v%zu\" fill=\"currentColor\">", marker.index % VB_COLOURS);
}

void vb_svg_group_end(struct vb_svg *svg) {
    vb_text_add(&svg->body, "</g>");
}

void vb_svg_mark(struct vb_svg *svg, struct vb_marker marker, double x, double y, const char *tooltip) {
    static const char *const shapes[VB_COLOURS] = {
        "m-4 0a4 4 0 108 0 4 4 0 10-8 0z",       // circle
        "m-3.5-3.5h7v7h-7z",                     // square
        "m0-5 5 9h-10z",                         // triangle
        "m0-5 5 5-5 5-5-5z",                     // diamond
        "m0 5 5-9h-10z",                         // triangle that points down
        "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z", // cross
    };
    vb_text_add(&svg->body, "<path%s d=\"M%.1f %.1f%s\"", marker.hollow ? " class=\"vh\"" : "", x, y,
                shapes[(marker.index + marker.index / VB_COLOURS) % VB_COLOURS]);
    close_with_tooltip(svg, "path", tooltip);
}

void vb_svg_bar(struct vb_svg *svg, double x, double y, double width, double height, const char *tooltip) {
    vb_text_add(&svg->body, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\"", x, y, width,
                height);
    close_with_tooltip(svg, "rect", tooltip);
}

void vb_svg_point(struct vb_text *path, bool joined, double x, double y) {
    vb_text_add(path, "%c%.1f %.1f", joined ? 'L' : 'M', x, y);
}

void vb_svg_path(struct vb_svg *svg, enum vb_stroke stroke, struct vb_text *path) {
    static const char *const strokes[] = {
        [VB_SOLID_LINE] = "stroke-width=\"2\"",
        [VB_DASHED_LINE] = "stroke-width=\"2\" stroke-dasharray=\"5 3\"",
        [VB_WHISKER] = "stroke-width=\"1.2\"",
        [VB_BAND] = "stroke-width=\"4\" opacity=\".3\"",
    };
    if (path->length)
        vb_text_add(&svg->body, "<path class=\"vl\" %s d=\"%s\"/>", strokes[stroke], vb_text_string(path));
    svg->body.failed |= path->failed;
    vb_text_free(path);
}

void vb_svg_legend(struct vb_svg *svg, struct vb_marker marker, const char *name) {
    double x = svg->legend_x, width = 16 + vb_svg_text_width(name);
    if (x <= 0 || x + width > VB_SVG_RIGHT) {
        x = VB_SVG_LEFT;
        svg->y += VB_SVG_LINE;
    }
    double y = svg->y - VB_SVG_LINE / 2.0;
    vb_svg_group(svg, marker);
    vb_svg_mark(svg, marker, x + 6, y, NULL);
    vb_svg_group_end(svg);
    vb_svg_text(svg, (struct vb_label){x + 16, y, .max_width = VB_SVG_RIGHT - x - 16}, name);
    svg->legend_x = x + (width + 10);
}
