#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddSubgroupSynonyms, EmitsEachOfItsKinds) {
  const PassRuns runs = RunPass("add_subgroup_synonyms",
                                Fixture({.capabilities = "OpCapability GroupNonUniformBallot",
                                         .body = "OpStore %out %uint_2"}),
                                60);
  for (const char* kind : {"add_subgroup_synonym", "replace_id_with_synonym"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
