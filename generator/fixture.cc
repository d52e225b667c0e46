#include "generator/fixture.h"

#include <cstdint>
#include <string_view>

#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "generator/program.h"
#include "generator/soundness.h"

namespace morph::generator {
namespace {

void ExpectReplay(const Program& program, const Selection& selection) {
  Context context(Module::Parse(program.empty_shader()).value(), Program::validator());
  const Replayed replayed =
      Replay(context, ToSequence(program.Steps(selection)), {.skip_unproven = true}).value();
  EXPECT_EQ(replayed.applied.size(), selection.size());
  EXPECT_EQ(context.module().Write(), program.Link(selection));
}

}  // namespace

Sample::Sample(std::string_view generator, uint32_t programs, For targets) {
  for (uint32_t seed = 0; seed < programs; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const Program program(
        {.seed = seed,
         .support = {seed % 2 == 0 || targets == For::kOptimizers ? Freedoms::OfOptimizer()
                                                                  : Freedoms()},
         .generators = {Generator::Named(generator)},
         .size = 1500});
    const absl::Status status = CheckProgram(program);
    EXPECT_TRUE(status.ok()) << status.message();
    EXPECT_FALSE(program.probes().empty());
    if (!status.ok()) return;
    Selection selection = program.all();
    if (selection.size() > 3) selection.erase(selection.begin(), selection.end() - 3);
    ExpectReplay(program, selection);
    modules_.push_back(Module::Parse(program.Link(program.all())).value());
  }
}

bool Sample::Has(absl::FunctionRef<bool(Inst)> is_wanted) const {
  for (const Module& module : modules_) {
    for (Inst inst : module.instructions()) {
      if (is_wanted(inst)) return true;
    }
  }
  return false;
}

bool Sample::Feeds(semantics::Opcode feeder, semantics::Opcode user) const {
  return Has([&](Inst inst) {
    for (uint32_t i = 0; i < inst.word_count() && semantics::Opcode::Of(inst) == user; ++i) {
      if (semantics::Opcode::Of(inst.operand(i)) == feeder) return true;
    }
    return false;
  });
}

}  // namespace morph::generator
