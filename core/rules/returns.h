// Rules about the ways out of a function: returns, and terminators that end the invocation.

#ifndef CORE_RULES_RETURNS_H_
#define CORE_RULES_RETURNS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/control_flow.h"
#include "core/ir/module.h"

namespace morph {

inline bool IsReturn(Inst inst) { return inst.Is(Op::OpReturn, Op::OpReturnValue); }

// The reachable blocks that end in a return, in layout order.
std::vector<Block> ReturningBlocks(const ControlFlow& flow, Function function);

// The merge block of the innermost loop around the block, or null.
Block LoopExitOf(const ControlFlow& flow, Block block);

// The merge blocks of all the loops around these blocks, those of inner loops first.
std::vector<Block> LoopExitsAround(const ControlFlow& flow, absl::Span<const Block> blocks);

// Whether the block is in the continue construct of any loop, where nothing may leave the function.
bool IsInAContinueConstruct(const ControlFlow& flow, Block block);

// OpKill, OpUnreachable or OpTerminateInvocation.
bool IsEarlyTerminator(Op opcode);

// The first function that may be called, takes and returns nothing, and holds only that terminator.
Function FindTerminatorWrapper(const Module& module, Op opcode);

}  // namespace morph

#endif  // CORE_RULES_RETURNS_H_
