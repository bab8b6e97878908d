// The search of a folder tree. It does not use nftw, which Windows lacks, and which gives up at a link that
// leads to itself.
#include "base/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct folder {
    struct vb_text path;
    struct vb_node node;
};

struct search {
    const char *suffix;
    vb_visit *visit;
    void *context;
    struct folder *folders; // all that have been found
    size_t count;
};

static bool complain(const struct search *search, const char *path, const char *cause) {
    struct vb_error problem;
    vb_error_set(&problem, VB_ERR_FILE, "cannot read %.800s: %s", path, cause);
    return search->visit(search->context, path, &problem);
}

static bool add_folder(struct search *search, const char *path, struct vb_node node) {
    for (size_t i = 0; i < search->count; i++)
        if (search->folders[i].node.device == node.device && search->folders[i].node.number == node.number)
            return true;
    struct folder *grown = vb_grow(search->folders, search->count, sizeof *grown);
    if (!grown)
        return false;
    search->folders = grown;
    grown[search->count].node = node;
    vb_text_add(&grown[search->count].path, "%s", path);
    return !grown[search->count++].path.failed;
}

static bool examine(struct search *search, const char *path) {
    bool wanted = vb_path_has_extension(path, search->suffix);
    struct vb_node node;
    if (!vb_os_stat(path, &node)) {
        // A broken link matters only if it has the name of a file that is wanted.
        if (!wanted && (errno == ENOENT || errno == ELOOP))
            return true;
        return complain(search, path, strerror(errno));
    }
    if (node.kind == VB_PATH_FOLDER)
        return add_folder(search, path, node);
    if (!wanted)
        return true;
    if (node.kind == VB_PATH_STREAM)
        return complain(search, path, "it is a pipe or a device, not a file");
    return search->visit(search->context, path, NULL);
}

struct folder_listing {
    const char *folder;
    struct vb_text *paths;
    size_t count;
    bool failed;
};

static void add_name(void *context, const char *name) {
    struct folder_listing *listing = context;
    struct vb_text *grown = vb_grow(listing->paths, listing->count, sizeof *grown);
    if (!grown) {
        listing->failed = true;
        return;
    }
    listing->paths = grown;
    vb_text_add(&grown[listing->count], "%s%s%s", listing->folder, *vb_path_name(listing->folder) ? "/" : "",
                name);
    listing->failed |= grown[listing->count++].failed;
}

static int by_path(const void *a, const void *b) {
    return strcmp(vb_text_string(a), vb_text_string(b));
}

static bool read_folder(struct search *search, const char *folder) {
    struct folder_listing listing = {folder};
    bool ok = vb_os_list(folder, add_name, &listing) || complain(search, folder, strerror(errno));
    ok = ok && !listing.failed;
    if (listing.count)
        qsort(listing.paths, listing.count, sizeof *listing.paths, by_path);
    for (size_t i = 0; i < listing.count; i++) {
        ok = ok && examine(search, vb_text_string(&listing.paths[i]));
        vb_text_free(&listing.paths[i]);
    }
    free(listing.paths);
    return ok;
}

bool vb_folder_search(const char *folder, const char *suffix, vb_visit *visit, void *context) {
    struct search search = {.suffix = suffix, .visit = visit, .context = context};
    bool ok = examine(&search, folder);
    for (size_t i = 0; i < search.count; i++) {
        ok = ok && read_folder(&search, search.folders[i].path.data);
        vb_text_free(&search.folders[i].path);
    }
    free(search.folders);
    return ok;
}
