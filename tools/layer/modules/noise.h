// The noise that planted.c multiplies its times by. planted.h describes the settings. Without them, each
// factor is 1.
#pragma once

// Returns a factor for all the submits of a command buffer that is being recorded.
double noise_of_recording(void);

// Returns a factor for the next submit alone.
double noise_of_submit(void);
