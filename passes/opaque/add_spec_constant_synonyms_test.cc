#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddSpecConstantSynonyms, EmitsEachOfItsKinds) {
  const PassRuns runs =
      RunPass("add_spec_constant_synonyms", Fixture({.body = "OpStore %out %uint_2"}), 60);
  for (const char* kind :
       {"add_spec_constant_synonym", "add_spec_operation_synonym", "replace_id_with_synonym"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
