// A driver that describes itself as a GPU: its vendor, type, limits, subgroup sizes, number types and matrix
// shapes. Only the stand-in of scripts/build-stand-in can execute what this promises. tests/on-driver has a
// driver for each card, and sets its lanes and its memory too.
//
//   VKBENCH_CARD=NAME   nvidia, amd, arc, battlemage or iris
#pragma once

#include "under_layer.h"
