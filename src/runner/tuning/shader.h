// Tunes a user's shader: it searches the listed values, and confirms the winner in pairs. Nothing is saved.
#pragma once

#include "compare/tuning_log.h"
#include "custom/space.h"
#include "runner/schedule/run.h"

// Set the first two fields, and zero the rest. It must not be moved while it is open.
struct vb_shader_tuner {
    const struct vb_run_config *config;
    void (*progress)(void *context, const struct vb_progress *progress); // as in a run

    struct vb_space space;
    struct vb_run run;      // is opened again whenever a candidate needs a feature that it has not enabled
    struct vb_text noted;   // all that the run's notes have been given, so that no line comes twice
    struct vb_text details; // the lines that follow the message of a usage error
    bool has_built;         // some candidate has been built, so the command line is sound
};

// Reads the flags and the manifests, and opens the device. Free the tuner even if this fails.
bool vb_shader_tuner_open(struct vb_shader_tuner *tuner, const struct vb_custom_words *words,
                          struct vb_error *error);
void vb_shader_tuner_free(struct vb_shader_tuner *tuner);

// Tunes one point of the parameters, and fills a zeroed log even if it fails. It starts no candidate after
// `deadline`, a time of vb_now. It succeeds if there is a winner.
bool vb_tune_shader(struct vb_shader_tuner *tuner, uint32_t point, double deadline, struct vb_tuning_log *log,
                    struct vb_error *error);
