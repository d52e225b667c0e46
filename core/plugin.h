// What a transformation is written with.

#ifndef CORE_PLUGIN_H_
#define CORE_PLUGIN_H_

// IWYU pragma: begin_exports
#include "core/context.h"
#include "core/descriptors.h"
#include "core/ir/module.h"
#include "core/registry.h"
#include "core/rules/values.h"
#include "core/verdict.h"
// IWYU pragma: end_exports

#endif  // CORE_PLUGIN_H_
