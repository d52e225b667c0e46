
#include "core/rules/memory.h"
#include "passes/access_chains.h"
#include "passes/services.h"

namespace morph {
namespace {

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    const Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [&](Inst value) {
      return IsHandy(run, value.type().pointee()) &&
             CheckLoad(run.context(), value, point).is_certain();
    });
    if (pointer) AddLoad(run, point, pointer);
  });
}

const RegisterPass kPass({
    .name = "add_loads",
    .summary = "Loads from memory that is safe to read.",
    .chance = {5, 50},
    .then = {"add_stores", "construct_composites", "add_composite_extract"},
    .run = Run,
});

}  // namespace
}  // namespace morph
