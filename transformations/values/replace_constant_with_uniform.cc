// + %pointer = OpAccessChain %ptr %uniforms %indices...
// + %loaded = OpLoad %type %pointer
// - ... %constant ...
// + ... %loaded ...
//
// A fact says that the uniform always holds the constant's value.

#include <algorithm>
#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceConstantWithUniform;
using Element = proto::UniformBufferElementDescriptor;

bool Holds(Inst variable, const Element& element) {
  return variable.Is(Op::OpVariable) &&
         variable.type().storage_class() == spv::StorageClass::Uniform &&
         FindDecoration(variable, spv::Decoration::DescriptorSet) == element.descriptor_set() &&
         FindDecoration(variable, spv::Decoration::Binding) == element.binding();
}

const KnownUniform* FindFact(const Context& context, const Element& element) {
  for (const KnownUniform& known : context.facts().uniforms()) {
    if (std::ranges::equal(known.path, element.index()) &&
        Holds(context.module().def(known.variable), element)) {
      return &known;
    }
  }
  return nullptr;
}

Inst FindVariable(const Context& context, const Element& element) {
  const Module& module = context.module();
  if (const KnownUniform* known = FindFact(context, element)) return module.def(known->variable);
  for (Inst global : module.globals()) {
    if (Holds(global, element)) return global;
  }
  return module.none();
}

Inst FindIndex(const Context& context, uint32_t index) {
  const Type type = context.FindType({Op::OpTypeInt, 0, 0, {Literal(32), Literal(1)}});
  return FindConstant(context, ScalarConstantOf(type, index), Relevance::kEither);
}

Id FindPointerType(const Context& context, Type pointee) {
  const SmallVector<Inst> types = context.declarations().FindAll(
      context.module(),
      {Op::OpTypePointer, 0, 0, {Literal(spv::StorageClass::Uniform), pointee.id()}});
  return types.empty() ? 0 : types.back().id();
}

Verdict CheckPath(const Context& context, Inst variable, const Element& element) {
  Verdict verdict;
  bool is_relaxed = HasDecoration(variable, spv::Decoration::RelaxedPrecision);
  Type type = variable.type().pointee();
  for (uint32_t index : element.index()) {
    const Inst constant = FindIndex(context, index);
    verdict = verdict.Require(constant, "the constant for an index is missing")
                  .Prove(type.is_struct() || !context.facts().IsIrrelevant(constant),
                         "the constant for an index is irrelevant");
    is_relaxed |= FindDecoration(type, spv::Decoration::RelaxedPrecision, index).has_value();
    type = type.component(index);
  }
  return verdict.Require(element.index().size() <= int{kMaxIndices}, "there are too many indices")
      .Prove(!is_relaxed, "the uniform has relaxed precision");
}

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.id_use_descriptor());
  const Inst constant = use.value();
  const Type type = constant.type();
  const Element& element = step.uniform_descriptor();
  const Inst variable = FindVariable(context, element);
  const KnownUniform* known = FindFact(context, element);
  return CheckComputedOperand(context, use)
      .Require(constant.IsFixedConstant() && type.is_number() && context.TraitsOf(type).is_data(),
               "the operand is not a constant number")
      .Require(variable.type().pointee().ComponentAt(element.index()) == type,
               "the uniform is missing, or of another type")
      .Require(FindPointerType(context, type), "the pointer type is missing")
      .Prove(known && BitsOfWords(known->words, type) == constant.ConstantBits(),
             "the uniform is not known to hold that value")
      .And(CheckPath(context, variable, element))
      .And(CheckNewUse(context, variable, use.point()));
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.id_use_descriptor());
  const Inst constant = use.value();
  NewInst chain = {Op::OpAccessChain,
                   FindPointerType(context, constant.type()),
                   step.fresh_id_for_access_chain(),
                   {FindVariable(context, step.uniform_descriptor()).id()}};
  for (uint32_t index : step.uniform_descriptor().index()) {
    chain.AddIds({FindIndex(context, index).id()});
  }
  Editor editor = context.Edit();
  const Inst pointer = editor.InsertBefore(InsertionPointFor(use), chain);
  const Inst loaded = editor.InsertAfter(
      pointer, {Op::OpLoad, constant.type_id(), step.fresh_id_for_load(), {pointer.id()}});
  editor.SetOperand(use, loaded.id());
  RecordSynonym(context, {loaded}, {constant});
}

const RegisterTransformation kKind("Loads a constant from a uniform that holds it.", Check, Apply);

}  // namespace
}  // namespace morph
