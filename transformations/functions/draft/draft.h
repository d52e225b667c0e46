// A function on its way into a module. It lies alone in a scratch module, so it can be edited and
// analysed at a cost that does not depend on the recipient. Its views cannot follow ids to the
// globals of the recipient: def() and TypeOf() do.

#ifndef TRANSFORMATIONS_FUNCTIONS_DRAFT_DRAFT_H_
#define TRANSFORMATIONS_FUNCTIONS_DRAFT_DRAFT_H_

#include "core/analysis/control_flow.h"
#include "core/context.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/verdict.h"
#include "proto/descriptors.pb.h"

namespace morph {

class Draft {
 public:
  explicit Draft(const Context& recipient);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  // Fills an empty draft, unless the instructions are not one function whose ids are all defined.
  // Their result ids must be fresh.
  Verdict Read(const google::protobuf::RepeatedPtrField<proto::Instruction>& instructions);
  Editor Edit() { return {scratch_, flow_}; }

  const Context& recipient() const { return recipient_; }
  Function function() const { return {scratch_, 1}; }
  Chain<Inst> instructions() const { return {function().definition(), scratch_.none()}; }
  const ControlFlow& flow() const { return flow_; }

  bool Defines(Id id) const { return !!scratch_.def(id); }
  // In the draft, or else in the recipient.
  Inst def(Id id) const { return Defines(id) ? scratch_.def(id) : recipient_.module().def(id); }
  // For what takes a DefinitionOf.
  auto definitions() const {
    return [this](Id id) { return def(id); };
  }
  // Null unless the id is a value.
  Type TypeOf(Id id) const {
    return recipient_.module().type(def(id).Is(Op::OpFunction) ? 0 : def(id).type_id());
  }

 private:
  const Context& recipient_;
  Module scratch_;
  ControlFlow flow_;
};

}  // namespace morph

#endif  // TRANSFORMATIONS_FUNCTIONS_DRAFT_DRAFT_H_
