// Turns the instructions of a donor function into ones that are legal in the recipient.
//
// One that cannot be kept gives way to a copy of some value of its type, or to nothing. In a
// livesafe function that includes all that may be undefined and cannot be made safe by masking.

#ifndef PASSES_FUNCTIONS_DONATION_TRANSLATOR_H_
#define PASSES_FUNCTIONS_DONATION_TRANSLATOR_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "core/engine/pass.h"
#include "core/ir/module.h"
#include "core/rules/domains.h"
#include "passes/functions/donation/donor_globals.h"
#include "transformations/functions/draft/draft.h"

namespace morph {

class Translator {
 public:
  // It appends to the draft.
  Translator(PassRun& run, DonorGlobals& globals, Draft& draft, bool is_livesafe)
      : run_(run), globals_(globals), draft_(draft), is_livesafe_(is_livesafe) {}

  // Gives it a fresh result id if it has a type.
  Inst Append(NewInst inst);
  void Map(Inst donor_inst, Id id) { ids_[donor_inst.id()] = id; }

  // For any instruction of a block but a phi, a call or control flow.
  void Translate(Inst donor_inst);
  // `callee` is what was donated for the callee, or null.
  void TranslateCall(Inst donor_call, Function callee);

  // What stands for a value of the donor, or 0.
  Id ValueFor(Inst donor_value);
  // The same if it is of that type, and otherwise a zero.
  Id ValueOrZero(Inst donor_value, Type type);
  // Whether every stage of the recipient allows it, and the function may hold it.
  bool MayHold(Inst donor_inst) const;

 private:
  Id LocalVariableFor(Inst donor_variable);
  NewInst Rewritten(Inst donor_inst);
  void FitToShortArrays(NewInst& inst);
  bool MakeTotal(NewInst& inst);
  Id PutInRange(Id value, const OperandRange& range);
  void StandIn(Inst donor_inst);

  PassRun& run_;
  DonorGlobals& globals_;
  Draft& draft_;
  bool is_livesafe_;
  absl::flat_hash_map<Id, Id> ids_;
};

}  // namespace morph

#endif  // PASSES_FUNCTIONS_DONATION_TRANSLATOR_H_
