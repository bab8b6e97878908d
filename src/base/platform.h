// Include base/system.h instead.
#include "base/system.h"
