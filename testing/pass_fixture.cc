#include "testing/pass_fixture.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/checking.h"
#include "core/engine/fuzzer.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "glog/logging.h"
#include "testing/reference.h"

namespace morph {

int PassRuns::Count(std::string_view kind) const {
  const auto count = kinds.find(kind);
  return count == kinds.end() ? 0 : count->second;
}

std::vector<Inst> PassRuns::Added(Op opcode) const {
  std::vector<Inst> added;
  for (const Context& variant : variants) {
    for (Inst inst : variant.module().instructions()) {
      if (inst.Is(opcode) && inst.id() >= first_new_id) added.push_back(inst);
    }
  }
  return added;
}

PassRuns RunPass(std::string_view pass, const Fixture& shader, uint32_t max_steps,
                 absl::Span<const Module> donors) {
  constexpr uint64_t kSeeds = 12;
  CHECK(Pass::Named(pass) != nullptr) << "the test does not depend on " << pass;
  PassRuns runs = {.first_new_id = shader.context().module().id_bound()};
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    SCOPED_TRACE(testing::Message() << pass << ", seed " << seed);
    Context& variant = runs.variants.emplace_back(shader.context());
    const Recording steps = Fuzz(
        variant,
        {.seed = seed, .passes = {Pass::Named(pass)}, .max_steps = max_steps, .donors = donors});
    EXPECT_LE(steps.size(), max_steps);
    const absl::Status validity = Validate(variant.module().Write(), variant.target());
    EXPECT_EQ(validity, absl::OkStatus());
    if (validity.ok())
      EXPECT_EQ(CheckSameBehaviour(shader.context(), variant.module(), shader.why_not_run()),
                absl::OkStatus());
    EXPECT_EQ(CheckAnalyses(variant), absl::OkStatus());

    const proto::TransformationSequence sequence = ToSequence(steps);
    Context replayed = shader.context();
    EXPECT_TRUE(Replay(replayed, sequence).value().notes.empty());
    EXPECT_EQ(replayed.module().Write(), variant.module().Write()) << "the replay differs";
    for (const proto::Transformation& step : sequence.transformation()) {
      ++runs.kinds[std::string(Kind::Of(*Unwrap(step))->name())];
    }
  }
  return runs;
}

}  // namespace morph
