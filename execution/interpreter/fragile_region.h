// What is in doubt when a driver could take the other side of a branch: all that either side
// computes or may write before the two meet again.

#ifndef EXECUTION_INTERPRETER_FRAGILE_REGION_H_
#define EXECUTION_INTERPRETER_FRAGILE_REGION_H_

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "core/ir/module.h"
#include "execution/interpreter/program.h"

namespace morph::interpreter {

struct Effects {
  // The variables and parameters that may be written through.
  std::set<Id> written;
  // Where variable pointers may write.
  std::set<spv::StorageClass> written_anywhere;
  // Or it may emit a vertex, call out of the shader, or the like. All that the invocation gives is
  // then in doubt.
  bool may_discard = false;
};

struct FragileRegion {
  // The label where the sides meet, or 0 if they do so only on returning from the function.
  Id rejoin = 0;
  Id function = 0;
  std::vector<Value> results;
  Effects effects;
};

// Most runs have no fragile branch, so nothing is worked out until it is asked for.
class FragileRegions {
 public:
  explicit FragileRegions(const Program& program) : program_(program) {}

  const FragileRegion& After(Block branching);
  const Effects& EffectsOf(Function function);

 private:
  void AddEffects(Inst inst, Effects& effects);

  const Program& program_;
  std::map<Id, FragileRegion> regions_;
  std::map<Id, Effects> functions_;
};

// For a branch on a fragile value.
void EnterFragileRegion(const Instruction& branch, Invocation& self);
void LeaveFragileRegion(Invocation& self);

// For an invocation that a driver may run differently from the start, or not at all.
void DoubtAllWrites(Invocation& self);

// For a write to an unknown place in it.
void MakeVariableFragile(uint32_t variable, Invocation& self);

}  // namespace morph::interpreter

#endif  // EXECUTION_INTERPRETER_FRAGILE_REGION_H_
