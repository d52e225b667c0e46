// add_function vouches for raw instructions without the validator. This holds it to that: donated
// functions are rewired at random, and whatever it is still certain of must be valid.
// --gtest_random_seed=N tries other seeds.

#include <cstdint>
#include <vector>

#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "examples/bundled.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using proto::TransformationAddFunction;

// Most changes are to labels, since most others are simply ill-typed.
void Rewire(TransformationAddFunction& step, Random& random) {
  std::vector<Id> labels;
  std::vector<proto::Instruction*> branches;
  for (proto::Instruction& inst : *step.mutable_instruction()) {
    const auto opcode = static_cast<Op>(inst.opcode());
    if (opcode == Op::OpLabel) labels.push_back(inst.result_id());
    if (opcode >= Op::OpLoopMerge && opcode <= Op::OpSwitch) branches.push_back(&inst);
  }
  const auto any = [&] {
    return step.mutable_instruction(static_cast<int>(random.Below(step.instruction_size())));
  };
  const bool changes_an_edge = random.Percent(70) && !branches.empty();
  proto::Instruction& inst = *(changes_an_edge ? random.Pick(branches) : any());
  if (inst.input_operand().empty() || labels.empty()) return;
  auto& word =
      *inst.mutable_input_operand(static_cast<int>(random.Below(inst.input_operand_size())));
  switch (changes_an_edge ? 0 : random.Between(1, 4)) {
    case 0:
      return word.set_operand_data(0, random.Pick(labels));
    case 1:
      return word.set_operand_data(0, any()->result_id());
    case 2:
      return word.set_operand_data(0, word.operand_data(0) + random.Between(0, 4) - 2);
    case 3:
      return inst.set_result_type_id(any()->result_type_id());
    default:
      return inst.set_opcode(inst.opcode() + random.Between(0, 16) - 8);
  }
}

TEST(MiswiredFunctions, AreValidIfAddFunctionIsCertainOfThem) {
  const std::vector<Module> donors = BundledDonors();
  const uint64_t first = uint64_t{10'000} * GTEST_FLAG_GET(random_seed);
  int accepted = 0;
  for (uint64_t seed = first; seed < first + donors.size(); ++seed) {
    Context context(donors[seed % donors.size()], {SPV_ENV_VULKAN_1_3});
    Context variant = context;
    const proto::TransformationSequence sequence = ToSequence(
        Fuzz(variant, {.seed = seed, .passes = {Pass::Named("donate_modules")}, .donors = donors}));
    Random random(seed);
    for (const proto::Transformation& wrapped : sequence.transformation()) {
      const Kind& kind = *Kind::Of(*Unwrap(wrapped));
      for (int i = 0; i < 100 && wrapped.has_add_function(); ++i) {
        TransformationAddFunction step = wrapped.add_function();
        do {
          Rewire(step, random);
        } while (random.Percent(30));
        if (!kind.Check(context, step).is_certain() ||
            step.SerializeAsString() == wrapped.add_function().SerializeAsString()) {
          continue;
        }
        Context result = context;
        kind.Apply(result, step);
        ASSERT_EQ(Validate(result.module().Write(), result.target()), absl::OkStatus())
            << "seed " << seed;
        ++accepted;
      }
      kind.Apply(context, *Unwrap(wrapped));
    }
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace morph
