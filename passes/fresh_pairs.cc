#include "passes/fresh_pairs.h"

namespace morph {

void MapToFreshId(PassRun& run, Inst old, proto::UInt32Pair& pair) {
  pair.set_first(old.id());
  pair.set_second(run.FreshId());
}

}  // namespace morph
