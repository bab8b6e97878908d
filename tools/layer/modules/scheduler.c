#include "scheduler.h"

#include <stdlib.h>
#include <string.h>

// This guards the semaphores, the added queues, and the driver's queues.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static struct known_semaphore {
    VkSemaphore handle; // null where free
    bool timeline;
    uint64_t value; // once the driver has run what it was given; a binary semaphore's is 0 or 1
} semaphores[4096];

// A copy of a batch, which owns its arrays.
struct held_batch {
    VkSubmitInfo info;
    VkTimelineSemaphoreSubmitInfo values;
    void *arrays[6];
    size_t array_count;
    VkFence fence;
    double delay_ms;
    struct held_batch *next;
};

static struct known_semaphore *find_semaphore(VkSemaphore handle) {
    for (size_t i = 0; i < VB_COUNT(semaphores); i++)
        if (semaphores[i].handle == handle)
            return &semaphores[i];
    fputs("test layer: a semaphore is unknown, or there are too many\n", stderr);
    abort();
}

void scheduler_add_semaphore(VkSemaphore handle, bool timeline, uint64_t value) {
    pthread_mutex_lock(&lock);
    *find_semaphore(VK_NULL_HANDLE) = (struct known_semaphore){handle, timeline, value};
    pthread_mutex_unlock(&lock);
}

void scheduler_remove_semaphore(VkSemaphore handle) {
    pthread_mutex_lock(&lock);
    find_semaphore(handle)->handle = VK_NULL_HANDLE;
    pthread_mutex_unlock(&lock);
}

void scheduler_signal(VkSemaphore handle, uint64_t value) {
    pthread_mutex_lock(&lock);
    find_semaphore(handle)->value = value;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static const VkTimelineSemaphoreSubmitInfo *values_of(const VkSubmitInfo *batch) {
    return find_in_chain(batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
}

static bool is_ready(const VkSubmitInfo *batch) {
    for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++) {
        const struct known_semaphore *semaphore = find_semaphore(batch->pWaitSemaphores[i]);
        uint64_t awaited = semaphore->timeline ? values_of(batch)->pWaitSemaphoreValues[i] : 1;
        if (semaphore->value < awaited)
            return false;
    }
    return true;
}

static VkResult pass_on(const struct added_queue *queue, const VkSubmitInfo *batch, VkFence fence) {
    VkResult result = queue->submit(queue->real, 1, batch, fence);
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++) {
        struct known_semaphore *semaphore = find_semaphore(batch->pWaitSemaphores[i]);
        if (!semaphore->timeline)
            semaphore->value = 0;
    }
    for (uint32_t i = 0; i < batch->signalSemaphoreCount; i++) {
        struct known_semaphore *semaphore = find_semaphore(batch->pSignalSemaphores[i]);
        semaphore->value = semaphore->timeline ? values_of(batch)->pSignalSemaphoreValues[i] : 1;
    }
    return VK_SUCCESS;
}

static const void *keep(struct held_batch *held, const void *array, size_t count, size_t element_size) {
    if (!count)
        return NULL;
    void *copy = calloc(count, element_size);
    if (!copy)
        abort();
    held->arrays[held->array_count++] = copy;
    return memcpy(copy, array, count * element_size);
}

static struct held_batch *copy_batch(const VkSubmitInfo *batch) {
    struct held_batch *held = calloc(1, sizeof *held);
    if (!held)
        abort();
    VkSubmitInfo *info = &held->info;
    *info = *batch;
    info->pNext = NULL;
#define KEEP(array, count, type) ((array) = keep(held, (const void *)(array), count, sizeof(type)))
    KEEP(info->pWaitSemaphores, info->waitSemaphoreCount, VkSemaphore);
    KEEP(info->pWaitDstStageMask, info->waitSemaphoreCount, VkPipelineStageFlags);
    KEEP(info->pCommandBuffers, info->commandBufferCount, VkCommandBuffer);
    KEEP(info->pSignalSemaphores, info->signalSemaphoreCount, VkSemaphore);
    if (!values_of(batch))
        return held;
    VkTimelineSemaphoreSubmitInfo *values = &held->values;
    *values = *values_of(batch);
    values->pNext = NULL;
    KEEP(values->pWaitSemaphoreValues, values->waitSemaphoreValueCount, uint64_t);
    KEEP(values->pSignalSemaphoreValues, values->signalSemaphoreValueCount, uint64_t);
    info->pNext = values;
    return held;
}

static void drop_first(struct added_queue *queue) {
    struct held_batch *held = queue->first;
    queue->first = held->next;
    for (size_t i = 0; i < held->array_count; i++)
        free(held->arrays[i]);
    free(held);
}

static void *run_queue(void *argument) {
    struct added_queue *queue = argument;
    pthread_mutex_lock(&lock);
    while (!queue->stopping) {
        const struct held_batch *held = queue->first;
        if (!held || !is_ready(&held->info)) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        pthread_mutex_unlock(&lock);
        sleep_ms(held->delay_ms);
        pthread_mutex_lock(&lock);
        if (queue->failure == VK_SUCCESS)
            queue->failure = pass_on(queue, &held->info, held->fence);
        drop_first(queue);
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void hold_back(struct added_queue *queue, const VkSubmitInfo *batch, double delay_ms, VkFence fence) {
    struct held_batch *held = copy_batch(batch);
    held->delay_ms = delay_ms;
    held->fence = fence;
    if (queue->first)
        queue->last->next = held;
    else
        queue->first = held;
    queue->last = held;
    if (!queue->has_thread && pthread_create(&queue->thread, NULL, run_queue, queue))
        abort();
    queue->has_thread = true;
}

VkResult scheduler_submit(struct added_queue *queue, const VkSubmitInfo *batch, double delay_ms,
                          VkFence fence) {
    VkResult result = VK_SUCCESS;
    pthread_mutex_lock(&lock);
    if (queue->failure != VK_SUCCESS)
        result = queue->failure;
    else if (!queue->first && delay_ms <= 0 && is_ready(batch))
        result = pass_on(queue, batch, fence);
    else
        hold_back(queue, batch, delay_ms, fence);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return result;
}

VkResult scheduler_wait_idle(struct added_queue *queue, PFN_vkQueueWaitIdle wait) {
    pthread_mutex_lock(&lock);
    while (queue->first)
        pthread_cond_wait(&changed, &lock);
    VkResult result = queue->failure != VK_SUCCESS ? queue->failure : wait(queue->real);
    pthread_mutex_unlock(&lock);
    return result;
}

void scheduler_stop(struct added_queue *queue) {
    pthread_mutex_lock(&lock);
    queue->stopping = true;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    if (queue->has_thread)
        pthread_join(queue->thread, NULL);
    while (queue->first)
        drop_first(queue);
}
