// Fills a step's map from old ids to fresh ones.

#ifndef PASSES_FRESH_PAIRS_H_
#define PASSES_FRESH_PAIRS_H_

#include "core/engine/pass.h"
#include "core/ir/module.h"
#include "proto/descriptors.pb.h"

namespace morph {

void MapToFreshId(PassRun& run, Inst old, proto::UInt32Pair& pair);

}  // namespace morph

#endif  // PASSES_FRESH_PAIRS_H_
