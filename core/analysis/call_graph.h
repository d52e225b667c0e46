// Which functions call a function or use a global variable, and which entry points reach them.

#ifndef CORE_ANALYSIS_CALL_GRAPH_H_
#define CORE_ANALYSIS_CALL_GRAPH_H_

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"

namespace morph {

class CallGraph final : public EditListener {
 public:
  explicit CallGraph(const Module& module);

  // Whether the function's own code calls that function or uses that global variable.
  bool Refers(Function function, Inst global) const;
  SmallVector<Function> Referrers(Inst global) const;
  // OpEntryPoint instructions, in order of index. Their first word is the stage.
  SmallVector<Inst> EntryPointsReaching(Function function) const;
  // Whether any function that the entry point reaches uses the variable.
  bool IsUsedBy(Inst entry_point, Inst variable) const;

  void OnAdded(Inst inst) override;
  void OnRemoving(Inst inst) override;
  void OnChanging(Inst inst) override;
  void OnChanged(Inst inst) override;
  void OnRecast(Inst inst) override;

 private:
  void Count(Inst inst, int change);

  // From a global's id and a function's index to the number of references.
  absl::flat_hash_map<std::pair<Id, uint32_t>, int> counts_;
  // Every function that has ever referred to a global.
  absl::flat_hash_map<Id, SmallVector<uint32_t>> referrers_;
  mutable absl::flat_hash_map<uint32_t, SmallVector<uint32_t>> entry_points_;
  Id callee_before_change_ = 0;
};

// Whether a function is used only by calls and debug information, so that changing it and its calls
// together is unseen. Entry points and imported and exported functions are not.
bool IsInternal(Function function);

}  // namespace morph

#endif  // CORE_ANALYSIS_CALL_GRAPH_H_
