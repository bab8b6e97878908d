// Walks folder trees, breadth first. It does not use nftw, which Windows lacks, and which gives up at a link
// that leads to itself.
#include "base/os.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// The paths that a walk has found. It visits them in order, and adds each folder's contents at the end.
struct path_queue {
    struct vb_text *paths;
    size_t count;
    struct vb_error error; // is set if memory runs out
};

static void add_path(struct path_queue *queue, const char *folder, const char *name) {
    struct vb_text *path = VB_APPEND(queue->paths, queue->count, &queue->error);
    if (path)
        vb_text_add(path, "%s%s%s", folder, *vb_path_name(folder) ? "/" : "", name);
    if (path && path->failed)
        vb_error_memory(&queue->error);
}

static int by_path(const void *a, const void *b) {
    return strcmp(vb_text_string(a), vb_text_string(b));
}

// Adds a folder's contents, sorted by name. Returns 0, or the errno of a folder that cannot be read.
static int add_contents(struct path_queue *queue, const char *folder, bool with_hidden) {
    struct vb_text names = {0};
    int cause = vb_os_list(folder, with_hidden, &names) ? 0 : errno;
    size_t first = queue->count;
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        add_path(queue, folder, names.data + at);
    qsort(queue->paths + first, queue->count - first, sizeof *queue->paths, by_path);
    if (names.failed || cause == ENOMEM)
        vb_error_memory(&queue->error);
    vb_text_free(&names);
    return cause;
}

static void free_queue(struct path_queue *queue) {
    for (size_t i = 0; i < queue->count; i++)
        vb_text_free(&queue->paths[i]);
    free(queue->paths);
}

// Lists `root` and all that it holds, without following a link or entering another file system. Returns the
// total size of the files.
static uint64_t list_tree(struct path_queue *queue, const char *root) {
    uint64_t bytes = 0, device = 0;
    add_path(queue, "", root);
    for (size_t i = 0; i < queue->count; i++) {
        const char *path = vb_text_string(&queue->paths[i]);
        struct vb_node node;
        if (vb_os_is_link(path) || !vb_os_stat(path, &node))
            continue;
        if (i == 0)
            device = node.device;
        if (node.kind != VB_PATH_FOLDER)
            bytes += node.size;
        else if (node.device == device)
            add_contents(queue, path, true);
    }
    return bytes;
}

uint64_t vb_folder_bytes(const char *path) {
    struct path_queue queue = {0};
    uint64_t bytes = list_tree(&queue, path);
    free_queue(&queue);
    return bytes;
}

void vb_folder_remove(const char *path) {
    // Try more than once, because a process that has just been killed may still be adding or holding a file.
    for (int attempt = 0; attempt < 3; attempt++) {
        struct vb_node node;
        if (vb_os_is_link(path) || !vb_os_stat(path, &node) || node.kind != VB_PATH_FOLDER || node.is_foreign)
            return;
        struct path_queue queue = {0};
        list_tree(&queue, path);
        for (size_t i = queue.count; i > 1; i--)
            vb_os_remove(vb_text_string(&queue.paths[i - 1]));
        free_queue(&queue);
        if (!vb_os_remove(path))
            vb_sleep(20 * VB_MS);
    }
}

// Examines one path of a search. `entered` is a set of the folders that have been read. Returns whether the
// path is to be reported, and sets `problem` if there is one.
static bool examine(struct path_queue *queue, json_t *entered, const char *path, const char *suffix,
                    const char **problem) {
    bool wanted = vb_path_has_extension(path, suffix);
    struct vb_node node;
    if (!vb_os_stat(path, &node)) {
        int cause = errno;
        *problem = strerror(cause);
        // A broken link matters only if it has the name of a file that is wanted.
        return wanted || (cause != ENOENT && cause != ELOOP);
    }
    if (node.kind == VB_PATH_STREAM)
        *problem = "it is a pipe or a device, not a file";
    if (node.kind != VB_PATH_FOLDER)
        return wanted;
    char identity[40];
    VB_FORMAT(identity, "%" PRIx64 ":%" PRIx64, node.device, node.number);
    if (json_object_get(entered, identity))
        return false;
    if (json_object_set_new(entered, identity, json_null()))
        vb_error_memory(&queue->error);
    int cause = add_contents(queue, path, false);
    *problem = strerror(cause);
    return cause != 0;
}

bool vb_folder_search(const char *folder, const char *suffix, vb_visit *visit, void *context) {
    struct path_queue queue = {0};
    json_t *entered = json_object();
    add_path(&queue, "", folder);
    bool ok = true;
    for (size_t i = 0; ok && !queue.error.code && i < queue.count; i++) {
        const char *path = vb_text_string(&queue.paths[i]), *problem = NULL;
        if (!examine(&queue, entered, path, suffix, &problem))
            continue;
        struct vb_error error;
        if (problem)
            vb_error_set(&error, VB_ERR_FILE, "cannot read %.800s: %s", path, problem);
        ok = visit(context, path, problem ? &error : NULL);
    }
    json_decref(entered);
    free_queue(&queue);
    return ok && !queue.error.code;
}
