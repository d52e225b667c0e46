// Fits the facts of a file to a module.

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/facts/facts.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "proto/facts.pb.h"

namespace morph {
namespace {

template <typename... Pieces>
absl::Status Misfit(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

absl::StatusOr<KnownUniform> FitUniform(const Module& module,
                                        const proto::FactConstantUniform& fact) {
  const proto::UniformBufferElementDescriptor& element = fact.uniform_buffer_element_descriptor();
  SmallVector<Inst> variables;
  for (Inst inst : module.globals()) {
    if (inst.IsVariable() &&
        FindDecoration(inst, spv::Decoration::DescriptorSet) == element.descriptor_set() &&
        FindDecoration(inst, spv::Decoration::Binding) == element.binding()) {
      variables.push_back(inst);
    }
  }
  const auto place =
      absl::StrCat("set ", element.descriptor_set(), ", binding ", element.binding());
  if (variables.empty()) return Misfit("nothing is at ", place);
  if (variables.size() > 1) return Misfit("several variables are at ", place);
  const Type pointer = variables.front().type();
  Type block = pointer.pointee();
  while (block.Is(Op::OpTypeArray)) block = block.component(0);
  if (pointer.storage_class() != spv::StorageClass::Uniform ||
      !HasDecoration(block, spv::Decoration::Block)) {
    return Misfit("the variable at ", place, " is not a uniform buffer");
  }
  const Type type = pointer.pointee().ComponentAt(element.index());
  if (!type.is_number()) return Misfit("the indices lead to no number at ", place);
  if (static_cast<uint32_t>(fact.constant_word_size()) != (type.width() + 31) / 32) {
    return Misfit(fact.constant_word_size(), " words do not make a ", type.width(), "-bit number");
  }
  return KnownUniform{variables.front().id(),
                      {element.index().begin(), element.index().end()},
                      type.id(),
                      {fact.constant_word().begin(), fact.constant_word().end()}};
}

Data DataOf(const Module& module, const proto::DataDescriptor& data) {
  return {module.value(data.object()), {data.index().begin(), data.index().end()}};
}

bool CanHoldTheSameBits(Type a, Type b) { return a && (a == b || DiffersAtMostInSign(a, b)); }

}  // namespace

absl::Status Facts::Add(const Module& module, const proto::Fact& fact) {
  switch (fact.fact_case()) {
    case proto::Fact::kConstantUniformFact: {
      absl::StatusOr<KnownUniform> uniform = FitUniform(module, fact.constant_uniform_fact());
      if (!uniform.ok()) return uniform.status();
      for (const KnownUniform& known : uniforms_) {
        if (known.variable != uniform->variable || known.path != uniform->path) continue;
        if (known.words == uniform->words) return absl::OkStatus();
        return Misfit("an earlier fact gives that uniform another value");
      }
      uniforms_.push_back(*std::move(uniform));
      break;
    }
    case proto::Fact::kDataSynonymFact: {
      const Data a = DataOf(module, fact.data_synonym_fact().data1());
      const Data b = DataOf(module, fact.data_synonym_fact().data2());
      if (!CanHoldTheSameBits(a.type(), b.type())) return Misfit("they are not values of one type");
      if (IsIrrelevant(a.object) || IsIrrelevant(b.object)) return Misfit("one is irrelevant");
      synonyms_.Add(a, b);
      break;
    }
    case proto::Fact::kBlockIsDeadFact: {
      const Id id = fact.block_is_dead_fact().block_id();
      if (!module.block(id)) return Misfit("%", id, " is not a block");
      MarkDead(module.block(id));
      break;
    }
    case proto::Fact::kFunctionIsLivesafeFact: {
      const Id id = fact.function_is_livesafe_fact().function_id();
      if (!module.function(id)) return Misfit("%", id, " is not a function");
      MarkLivesafe(module.function(id));
      break;
    }
    case proto::Fact::kPointeeValueIsIrrelevantFact: {
      const Id id = fact.pointee_value_is_irrelevant_fact().pointer_id();
      if (!module.value(id).type().is_pointer()) return Misfit("%", id, " is not a pointer");
      MarkPointeeIrrelevant(module.value(id));
      break;
    }
    case proto::Fact::kIdEquationFact: {
      const Inst lhs = module.value(fact.id_equation_fact().lhs_id());
      const auto opcode = static_cast<Op>(fact.id_equation_fact().opcode());
      SmallVector<Inst> operands;
      for (Id id : fact.id_equation_fact().rhs_id()) operands.push_back(module.value(id));
      if (!IsEquation(lhs, opcode, operands)) return Misfit("it is no integer or logical equation");
      const auto is_irrelevant = [this](Inst value) { return IsIrrelevant(value); };
      if (is_irrelevant(lhs) || std::ranges::any_of(operands, is_irrelevant)) {
        return Misfit("one of its values is irrelevant");
      }
      synonyms_.AddEquation(lhs, opcode, operands);
      break;
    }
    case proto::Fact::kIdIsIrrelevant: {
      const Id id = fact.id_is_irrelevant().result_id();
      const Inst value = module.value(id);
      if (!value || value.type().is_pointer()) return Misfit("%", id, " is a pointer or no value");
      if (!synonyms_.ClassOf(value).empty()) return Misfit("%", id, " has synonyms");
      MarkIrrelevant(value);
      break;
    }
    case proto::Fact::FACT_NOT_SET:
      return Misfit("it is empty, or of an unknown kind");
  }
  return absl::OkStatus();
}

}  // namespace morph
