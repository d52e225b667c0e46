// Lets one declaration do for two: constants or variables of one type, numeric types of one width,
// or types that are alike. The first of a kind stays (choice 0), or the last (choice 1). Choice 2
// makes a composite constant null, which frees its components.

#include <map>
#include <vector>

#include "reducer/reduction.h"

namespace morph {
namespace {

// Empty if it has no like.
std::vector<uint32_t> KindOf(Inst inst) {
  const Type type = inst.AsType();
  if (type.is_number()) return {type.width()};
  if (type) return ContentsKey(inst.Copy());
  if (inst.IsVariable() || inst.IsConstant() || inst.Is(Op::OpUndef)) {
    return {0, inst.type_id(), inst.IsVariable(), inst.function().id()};
  }
  return {};
}

void Merge(Draft& draft, Inst from, Inst to) {
  draft.Forward(from, to.id());
  if (!from.AsType().is_number()) return;
  // A conversion between the two would be from a type to itself.
  for (Inst inst : from.module().instructions()) {
    if (ClassOf(inst.opcode()) != OpcodeClass::kConversion) continue;
    const auto is_merged = [&](Inst value) {
      return value.type().scalar() == from || value.type().scalar() == to;
    };
    if (is_merged(inst) && is_merged(inst.operand(0))) draft.Forward(inst, inst.word(0));
  }
}

// An array of billions would outgrow its buffer, and a compiler might fail for that reason instead.
bool LengthensAnArray(Inst from, Inst to) {
  for (Use use : from.uses()) {
    if (from.IsConstant() && use.user().Is(Op::OpTypeArray))
      return to.ConstantBits() > from.ConstantBits();
  }
  return false;
}

void FindNulls(Opportunities& found) {
  for (Inst inst : found.module().globals()) {
    if (!inst.Is(Op::OpConstantComposite)) continue;
    found.Add(inst, [=](Draft& draft) { draft.Forward(inst, draft.Constant(inst.type())); });
  }
}

void Find(Opportunities& found) {
  if (found.choice() == 2) return FindNulls(found);
  std::map<std::vector<uint32_t>, std::vector<Inst>> kinds;
  for (Inst inst : found.module().instructions()) kinds[KindOf(inst)].push_back(inst);
  kinds.erase(std::vector<uint32_t>());
  for (const auto& [kind, alike] : kinds) {
    const Inst to = found.choice() == 0 ? alike.front() : alike.back();
    for (Inst from : alike) {
      if (from == to || LengthensAnArray(from, to)) continue;
      found.Add(from, [=](Draft& draft) { Merge(draft, from, to); });
    }
  }
}

const RegisterReduction kRegistered({
    .name = "merge_declarations",
    .summary = "Replaces a constant, a variable or a type with another like it",
    .turns = {136, 138, 134},
    .find = Find,
});

}  // namespace
}  // namespace morph
