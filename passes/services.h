// What a pass is written with.

#ifndef PASSES_SERVICES_H_
#define PASSES_SERVICES_H_

// IWYU pragma: begin_exports
#include "core/descriptors.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"
#include "passes/declare.h"
#include "passes/sample.h"
// IWYU pragma: end_exports

#endif  // PASSES_SERVICES_H_
