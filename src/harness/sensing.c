#include "harness/sensing.h"

#include "base/stats.h"
#include "base/system.h"
#include "gpu/hardware.h"
#include "harness/feed.h"
#include "sensors/meter.h"

// A sleeping device has started on a submit by this time.
#define WAKING (500 * VB_US)

#define IDLE_LENGTH VB_SECOND
#define HOLD_LENGTH (2 * VB_SECOND)

// While a case is held, each submit is long enough that the queue stays fed during a slow reading.
#define HOLD_SUBMIT (10 * VB_MS)

void vb_sensing_open(struct vb_sensors *sensors, const struct vb_physical *physical) {
    struct vb_sensor_address address = {
        .vendor = physical->properties.vendorID,
        .is_software = physical->caps.type == VB_SOFTWARE,
        .is_discrete = physical->caps.type == VB_DISCRETE,
        .has_drm_node = physical->has_drm_node,
        .drm_major = physical->drm_major,
        .drm_minor = physical->drm_minor,
    };
    VB_COPY(address.uuid, physical->uuid);
    VB_COPY(address.pci_address, physical->pci_address);
    vb_sensors_open(sensors, &address);
}

bool vb_sensing_describe(const struct vb_sensors *sensors, struct vb_device_info *device) {
    vb_device_sensors_free(&device->sensors);
    device->sensors = sensors->facts;
    device->sensors.missing = (struct vb_values){0};
    bool ok = vb_device_sensors_update(&device->sensors, &sensors->facts);
    vb_hardware_complete(device);
    return ok;
}

bool vb_sense_under_load(struct vb_kernel *kernel, struct vb_condition_log *log, struct vb_error *error) {
    struct vb_context *context = kernel->context;
    if (!vb_sensors_exist(&context->sensors))
        return true;
    struct vb_feed feed = {.kernel = kernel};
    bool ok = vb_feed_create(&feed, VB_SHORT_SUBMIT, error);
    ok = ok && vb_feed_submit(&feed, error);
    if (ok) {
        // A sleep could last far longer than the submit does.
        for (double awake = vb_now() + WAKING; vb_now() < awake;)
            continue;
        vb_condition_log_add(log, &context->sensors);
        vb_sensors_read_link(&context->sensors);
        context->busy_ns +=
            kernel->workload.plan.on_host ? VB_SHORT_SUBMIT : kernel->iteration_ns * feed.iterations;
    }
    ok = ok && vb_feed_drain(&feed, error);
    vb_feed_destroy(&feed);
    return ok;
}

void vb_sense_idle_power(struct vb_context *context) {
    if (vb_sensors_why_no_energy(&context->sensors))
        return;
    struct vb_meter meter;
    vb_meter_start(&meter, &context->sensors, vb_now(), IDLE_LENGTH);
    while (vb_meter_poll(&meter, vb_now(), 0)) {
        vb_sleep(5 * VB_MS);
        vb_gpu_notify(&context->gpu, VB_WORK_ENDS);
    }
    struct vb_power power;
    if (vb_meter_finish(&meter, &power))
        context->idle_watts = power.watts;
}

// Keeps the queue fed until the meter has enough. `work` is that of one iteration.
static bool hold(struct vb_kernel *kernel, double work, struct vb_meter *meter, struct vb_error *error) {
    struct vb_context *context = kernel->context;
    struct vb_feed feed = {.kernel = kernel};
    bool ok = vb_feed_create(&feed, HOLD_SUBMIT, error);
    ok = ok && vb_feed_submit(&feed, error);
    double start = vb_now();
    vb_meter_start(meter, &context->sensors, start, HOLD_LENGTH);
    while (ok && vb_meter_poll(meter, vb_now(), work * (double)feed.finished * feed.iterations)) {
        ok = vb_feed_advance(&feed, error);
        vb_gpu_notify(&context->gpu, VB_WORK_ENDS);
    }
    ok = ok && vb_feed_drain(&feed, error);
    vb_feed_destroy(&feed);
    context->busy_ns += vb_now() - start;
    return ok;
}

static bool leave_out(struct vb_record *record, const char *reason, struct vb_error *error) {
    return vb_values_set_text(&record->details.unmeasured, "energy", reason) || vb_fail_memory(error);
}

bool vb_sense_energy(struct vb_kernel *kernel, struct vb_record *record, struct vb_error *error) {
    if (!kernel || kernel->workload.plan.on_host)
        return leave_out(record, "this case times calls on the host, and does not keep the device busy",
                         error);
    struct vb_context *context = kernel->context;
    if (context->settings.sampling.cold_cache)
        return leave_out(record, "with --cold-cache, most of it would go into evicting the caches", error);
    const char *reason = vb_sensors_why_no_energy(&context->sensors);
    if (reason)
        return leave_out(record, reason, error);
    struct vb_meter meter;
    struct vb_power power;
    // The work per joule rests on the held iterations, so their output is checked as that of timed ones is.
    bool ok = vb_kernel_poison(kernel, error);
    ok = ok && hold(kernel, record->work, &meter, error);
    ok = ok && vb_kernel_verify(kernel, error);
    if (!ok)
        return false;
    if (!vb_meter_finish(&meter, &power))
        return leave_out(record, vb_sensors_why_no_energy(&context->sensors), error);
    record->details.energy = (struct vb_energy){
        .watts = vb_round5(power.watts),
        .idle_watts = vb_round5(context->idle_watts),
        .work_per_joule = vb_round5(power.work_per_joule),
        .spread = vb_round5(power.spread),
        .held_ns = vb_round5(power.ns),
    };
    return true;
}
