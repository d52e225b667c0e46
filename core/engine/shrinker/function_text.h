#ifndef CORE_ENGINE_SHRINKER_FUNCTION_TEXT_H_
#define CORE_ENGINE_SHRINKER_FUNCTION_TEXT_H_

#include <cstdint>
#include <vector>

#include "core/registry.h"
#include "proto/descriptors.pb.h"

namespace morph::shrinker {

// A function as a step carries it.
using FunctionText = std::vector<proto::Instruction>;

// Empty if the step carries none.
FunctionText FunctionIn(const Step& step);
void SetFunction(Step& step, const FunctionText& function);

inline Op OpcodeOf(const proto::Instruction& inst) { return static_cast<Op>(inst.opcode()); }

}  // namespace morph::shrinker

#endif  // CORE_ENGINE_SHRINKER_FUNCTION_TEXT_H_
