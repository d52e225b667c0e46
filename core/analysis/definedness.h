// Which values may be undefined.
//
// A value is judged once, when the module is read or at the end of the step that adds it. The
// judgement stays true because no sound step lets an undefined value into live code in the place of
// a defined one. The module's inputs, buffers and images are taken to hold defined values.

#ifndef CORE_ANALYSIS_DEFINEDNESS_H_
#define CORE_ANALYSIS_DEFINEDNESS_H_

#include <cstdint>
#include <vector>

#include "core/analysis/control_flow.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

class Definedness final : public EditListener {
 public:
  enum class Level : uint8_t {
    kDefined,
    // It may come from an operation outside its domain, such as an oversized shift.
    kSuspect,
    // It may come from OpUndef or uninitialised memory.
    kUndefined,
  };

  Definedness(const Module& module, const ControlFlow& flow);

  Level Of(Inst value) const { return RowOf(value).value; }
  // That of what a load just before `point` would give.
  Level LevelOfRead(const ControlFlow& flow, Inst pointer, Inst point) const;
  // Only such a value may decide an address or a branch that did not depend on it before.
  bool IsDefined(Inst value) const { return Of(value) == Level::kDefined; }

  // For a value that is new in this step, whose check knows more than its opcode tells.
  void Declare(Inst value, Level level);
  // For a value, or the memory behind a variable or parameter, that a mutation has changed.
  void Worsen(Inst value, Level level);

  void OnAdded(Inst inst) override { unjudged_.push_back(inst.index()); }
  void OnInherited(Inst heir, Inst original) override;
  void JudgeNewValues(const Module& module, const ControlFlow& flow);

 private:
  struct Row {
    // For a function, that of what it returns.
    Level value = Level::kDefined;
    // For a variable or a pointer parameter, the worst that is ever stored there.
    Level contents = Level::kDefined;
    // Judging a copy afresh would let a dead edge spoil a judgement that is still true.
    bool is_inherited = false;
  };

  Row RowOf(Inst inst) const { return inst.index() < rows_.size() ? rows_[inst.index()] : Row(); }
  void Raise(Level& level, Level to);
  void Judge(const ControlFlow& flow, Inst inst);
  void JudgeParameter(const ControlFlow& flow, Inst parameter);
  void JudgeOperation(Inst inst);

  // By instruction index.
  std::vector<Row> rows_;
  std::vector<uint32_t> unjudged_;
  bool raised_ = false;
};

}  // namespace morph

#endif  // CORE_ANALYSIS_DEFINEDNESS_H_
