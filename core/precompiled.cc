// The headers that transformations, passes and reductions need.

#include "core/engine/pass.h"
#include "core/plugin.h"
