#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(WrapVectorSynonym, GivesArithmeticAndComparisonsWholeSynonyms) {
  Fixture shader({.body = R"(%sum = OpIAdd %int %x %y
                             %less = OpULessThan %bool %x %y)"});
  const PassRuns runs = RunPass("wrap_vector_synonym", shader, 80);
  for (const Context& variant : runs.variants) {
    for (const char* name : {"%sum", "%less"}) {
      EXPECT_GT(variant.facts().synonyms().ClassOf(variant.module().def(shader.id(name))).size(),
                1u);
    }
  }
}

}  // namespace
}  // namespace morph
