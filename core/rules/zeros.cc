#include "core/rules/zeros.h"

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/rules/values.h"

namespace morph {
namespace {

// Without it, structs that repeat a member type at every level take exponential time.
using Found = absl::flat_hash_map<std::pair<Id, Relevance>, Id>;

Id ZeroOf(const Context& context, Type type, Relevance relevance, Found& found) {
  if (type.is_scalar()) return FindConstant(context, ScalarConstantOf(type, 0), relevance).id();
  if (!type.is_composite() || type.component_count() > kMaxInstructionWords) return 0;
  if (const auto known = found.find({type.id(), relevance}); known != found.end()) {
    return known->second;
  }
  NewInst shape = {Op::OpConstantComposite, type.id()};
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    const Id part = ZeroOf(context, type.component(i), relevance, found);
    shape.AddIds({part ? part : ZeroOf(context, type.component(i), Relevance::kRelevant, found)});
  }
  return found[{type.id(), relevance}] = FindConstant(context, shape, relevance).id();
}

}  // namespace

Inst FindZero(const Context& context, Type type, Relevance relevance) {
  Found found;
  return context.module().def(ZeroOf(context, type, relevance, found));
}

}  // namespace morph
