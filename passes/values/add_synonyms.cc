#include <array>

#include "passes/services.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddSynonym;

constexpr std::array kOnIntegers = {Message::ADD_ZERO, Message::SUB_ZERO, Message::MUL_ONE,
                                    Message::BITWISE_OR, Message::BITWISE_XOR};
constexpr std::array kOnFloats = {Message::ADD_ZERO, Message::SUB_ZERO, Message::MUL_ONE};
constexpr std::array kOnBools = {Message::LOGICAL_OR, Message::LOGICAL_AND};

void AddSynonym(PassRun& run, Inst point) {
  const Inst value = PickValue(run, point, ValueGroup::Any(), [&](Inst candidate) {
    const Type scalar = candidate.type().scalar();
    return scalar.is_scalar() && (!scalar.is_float() || candidate.Is(Op::OpConstant)) &&
           IsHandy(run, candidate.type()) && CanHaveSynonyms(run.context(), candidate);
  });
  if (!value) return;
  const Type scalar = value.type().scalar();
  const Message::SynonymType kind = scalar.is_int()     ? run.random().Pick(kOnIntegers)
                                    : scalar.is_float() ? run.random().Pick(kOnFloats)
                                                        : run.random().Pick(kOnBools);
  const bool takes_one = kind == Message::MUL_ONE || kind == Message::LOGICAL_AND;
  Splat(run, value.type(), takes_one ? BitsOfOne(scalar) : 0);
  Message step;
  step.set_result_id(value.id());
  step.set_synonym_type(kind);
  *step.mutable_insert_before() = Describe(point);
  step.set_synonym_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) { AddSynonym(run, point); });
}

const RegisterPass kPass({
    .name = "add_synonyms",
    .summary = "Adds zero, multiplies by one, and the like.",
    .chance = {20, 50},
    .then = {"apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
