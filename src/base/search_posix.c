// nftw would serve, but that it gives up at a link that leads to itself.
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

struct folder {
    char *path;
    dev_t device;
    ino_t inode;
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

static bool add_folder(struct search *search, const char *path, const struct stat *status) {
    for (size_t i = 0; i < search->count; i++)
        if (search->folders[i].device == status->st_dev && search->folders[i].inode == status->st_ino)
            return true;
    struct folder *grown = vb_grow(search->folders, search->count, sizeof *grown);
    if (!grown)
        return false;
    search->folders = grown;
    grown[search->count] = (struct folder){strdup(path), status->st_dev, status->st_ino};
    return grown[search->count++].path;
}

static bool examine(struct search *search, const char *path) {
    size_t length = strlen(path), suffix = strlen(search->suffix);
    bool wanted = length >= suffix && !strcasecmp(path + length - suffix, search->suffix);
    struct stat status;
    if (stat(path, &status))
        return (!wanted && (errno == ENOENT || errno == ELOOP)) || complain(search, path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return add_folder(search, path, &status);
    if (!wanted)
        return true;
    return S_ISREG(status.st_mode) ? search->visit(search->context, path, NULL)
                                   : complain(search, path, "it is a pipe or a device, not a file");
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool read_folder(struct search *search, const char *folder) {
    struct dirent **names;
    int count = scandir(folder, &names, is_shown, alphasort);
    if (count < 0)
        return complain(search, folder, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        struct vb_text path = {0};
        vb_text_add(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", names[i]->d_name);
        ok = ok && !path.failed && examine(search, vb_text_string(&path));
        vb_text_free(&path);
        free(names[i]);
    }
    free(names);
    return ok;
}

bool vb_folder_search(const char *folder, const char *suffix, vb_visit *visit, void *context) {
    struct search search = {.suffix = suffix, .visit = visit, .context = context};
    bool ok = examine(&search, folder);
    for (size_t i = 0; i < search.count; i++) {
        ok = ok && read_folder(&search, search.folders[i].path);
        free(search.folders[i].path);
    }
    free(search.folders);
    return ok;
}
