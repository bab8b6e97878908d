// Lets Mesa's Intel Vulkan driver start without a GPU: it compiles shaders and accepts submits, and computes
// nothing. Preload it, with ISHIM_ID set to a PCI id in hex. Heap sizes and the clock rate are invented.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

// The kernel's interface passes pointers as integers, and the system's headers choose their own names.
// NOLINTBEGIN(performance-no-int-to-ptr, readability-inconsistent-declaration-parameter-name)

enum { MAX_OBJECTS = 1 << 16, PAGE = 4096 };

static char node[] = "/dev/null", *nodes[DRM_NODE_MAX] = {node, node, node};
static drmPciBusInfo bus = {0, 0, 2, 0};
static drmPciDeviceInfo pci = {0x8086};
static drmDevice device = {nodes, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&bus}, {&pci}};

// Every buffer object is a range of one file in memory. They are by handle, and a size of 0 is a free slot.
static struct { off_t at, size; } objects[MAX_OBJECTS];
static int memory = -1;
static off_t top;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int create_object(uint64_t size, uint32_t *handle) {
    pthread_mutex_lock(&lock);
    if (memory < 0)
        memory = memfd_create("objects", 0);
    uint32_t slot = 1;
    while (slot < MAX_OBJECTS && objects[slot].size)
        slot++;
    int result = -1;
    errno = ENOMEM;
    if (slot < MAX_OBJECTS) {
        *handle = slot;
        objects[slot].at = top;
        objects[slot].size = (off_t)((size + PAGE - 1) / PAGE * PAGE);
        top += objects[slot].size;
        result = ftruncate(memory, top);
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static int close_object(uint32_t handle) {
    pthread_mutex_lock(&lock);
    fallocate(memory, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, objects[handle].at, objects[handle].size);
    objects[handle].size = 0;
    pthread_mutex_unlock(&lock);
    return 0;
}

int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *found) {
    (void)fd, (void)flags;
    const char *id = getenv("ISHIM_ID");
    pci.device_id = (uint16_t)strtol(id ? id : "9a49", NULL, 16);
    *found = &device;
    return 0;
}

int drmGetDevices2(uint32_t flags, drmDevicePtr found[], int most) {
    if (found && most > 0)
        drmGetDevice2(0, flags, found);
    return 1;
}

void drmFreeDevice(drmDevicePtr *found) {
    (void)found;
}

void drmFreeDevices(drmDevicePtr found[], int count) {
    (void)found, (void)count;
}

drmVersionPtr drmGetVersion(int fd) {
    (void)fd;
    static drmVersion version = {1, 6, 0, 4, "i915", 1, "0", 1, "0"};
    return &version;
}

void drmFreeVersion(drmVersionPtr version) {
    (void)version;
}

static bool is_ours(int fd) {
    struct stat opened, named;
    return !fstat(fd, &opened) && !stat(node, &named) && S_ISCHR(opened.st_mode) &&
           opened.st_rdev == named.st_rdev;
}

void *mmap64(void *address, size_t length, int protection, int flags, int fd, off64_t offset) {
    void *(*next)(void *, size_t, int, int, int, off64_t);
    *(void **)&next = dlsym(RTLD_NEXT, "mmap64");
    return next(address, length, protection, flags, fd >= 0 && is_ours(fd) ? memory : fd, offset);
}

// A query of length 0 asks only for the length. Returns where the answer goes, zeroed, or NULL.
static void *answer(struct drm_i915_query_item *item, size_t length) {
    void *data = item->length ? memset((void *)item->data_ptr, 0, length) : NULL;
    item->length = (int)length;
    return data;
}

static int query(struct drm_i915_query_item *item) {
    switch (item->query_id) {
    case DRM_I915_QUERY_TOPOLOGY_INFO:
    case DRM_I915_QUERY_GEOMETRY_SUBSLICES: {
        static const uint8_t masks[] = {1, 15, 255, 255, 255, 255, 255, 255, 255, 255};
        struct drm_i915_query_topology_info *topology = answer(item, sizeof *topology + sizeof masks);
        if (topology) {
            *topology = (struct drm_i915_query_topology_info){0, 1, 4, 16, 1, 1, 2, 2};
            memcpy(topology->data, masks, sizeof masks);
        }
        return 0;
    }
    case DRM_I915_QUERY_MEMORY_REGIONS: {
        uint16_t count = pci.device_id >> 8 == 0x56 ? 2 : 1;
        struct drm_i915_query_memory_regions *list =
            answer(item, sizeof *list + count * sizeof list->regions[0]);
        for (uint16_t i = 0; list && i < count; i++) {
            list->num_regions = count;
            list->regions[i].region.memory_class = i;
            list->regions[i].probed_size = list->regions[i].unallocated_size = 8ULL << 30;
        }
        return 0;
    }
    case DRM_I915_QUERY_ENGINE_INFO: {
        struct drm_i915_query_engine_info *list = answer(item, sizeof *list + sizeof list->engines[0]);
        if (list)
            list->num_engines = 1;
        return 0;
    }
    default:
        errno = EINVAL;
        return -1;
    }
}

static int control(unsigned long request, void *argument) {
    switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_GET_CAP):
        ((struct drm_get_cap *)argument)->value = 1;
        return 0;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_CREATE):
        *(uint32_t *)argument = 1;
        return 0;
    case _IOC_NR(DRM_IOCTL_I915_GETPARAM): {
        drm_i915_getparam_t *get = argument;
        *get->value = get->param == I915_PARAM_MMAP_GTT_VERSION         ? 4
                      : get->param == I915_PARAM_CHIPSET_ID             ? pci.device_id
                      : get->param == I915_PARAM_CS_TIMESTAMP_FREQUENCY ? 19200000
                                                                        : 1;
        return 0;
    }
    case _IOC_NR(DRM_IOCTL_I915_QUERY):
        return query((void *)((struct drm_i915_query *)argument)->items_ptr);
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM):
        ((struct drm_i915_gem_context_param *)argument)->value = 1ULL << 48;
        return 0;
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE_EXT): {
        struct drm_i915_gem_create *create = argument;
        return create_object(create->size, &create->handle);
    }
    case _IOC_NR(DRM_IOCTL_I915_GEM_USERPTR):
        return create_object(1, &((struct drm_i915_gem_userptr *)argument)->handle);
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
        return close_object(((struct drm_gem_close *)argument)->handle);
    case _IOC_NR(DRM_IOCTL_I915_GEM_MMAP_OFFSET): {
        struct drm_i915_gem_mmap_offset *map = argument;
        map->offset = (uint64_t)objects[map->handle].at;
        return 0;
    }
    default:
        return 0;
    }
}

int ioctl(int fd, unsigned long request, ...) {
    va_list args;
    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);
    if (_IOC_TYPE(request) == DRM_IOCTL_BASE && is_ours(fd))
        return control(request, argument);
    int (*next)(int, unsigned long, ...);
    *(void **)&next = dlsym(RTLD_NEXT, "ioctl");
    return next(fd, request, argument);
}

// NOLINTEND(performance-no-int-to-ptr, readability-inconsistent-declaration-parameter-name)
