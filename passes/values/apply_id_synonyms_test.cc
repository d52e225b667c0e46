
#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = "%copy = OpCopyObject %uint %x\nOpStore %out %x"};

TEST(ApplyIdSynonyms, ReplacesOperandsAndComputesTheClosure) {
  const PassRuns runs = RunPass("apply_id_synonyms", Fixture(kShader).GivenSynonyms("%x", "%copy"));
  EXPECT_GT(runs.Count("replace_id_with_synonym"), 100);
  EXPECT_GT(runs.Count("compute_data_synonym_fact_closure"), 0);
}

TEST(ApplyIdSynonyms, DoesNothingWithoutSynonyms) {
  EXPECT_THAT(RunPass("apply_id_synonyms", Fixture(kShader)).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
