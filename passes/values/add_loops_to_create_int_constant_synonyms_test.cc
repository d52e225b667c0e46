#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddLoopsToCreateIntConstantSynonyms, PutsItsLoopsToUse) {
  const Fixture shader({.globals = "%v = OpConstantComposite %v2uint %uint_1 %uint_2",
                        .body = R"(%part = OpCompositeExtract %uint %v 1
                                   %r = OpIMul %uint %part %uint_2
                                   OpStore %out %r)"});
  const PassRuns runs = RunPass("add_loops_to_create_int_constant_synonyms", shader);
  EXPECT_GT(runs.Count("add_loop_to_create_int_constant_synonym"), 0);
  EXPECT_GT(runs.Count("add_constant_composite"), 0);
  EXPECT_GT(runs.Count("replace_id_with_synonym"), 0);
}

}  // namespace
}  // namespace morph
