#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ExpandVectorReductions, StopsAtAFewSynonyms) {
  Fixture shader({.globals = "%v2bool = OpTypeVector %bool 2",
                  .body = R"(%v = OpCompositeConstruct %v2bool %true %false
                             %all = OpAll %bool %v)"});
  for (const Context& variant : RunPass("expand_vector_reductions", shader).variants) {
    EXPECT_EQ(variant.facts().synonyms().ClassOf(variant.module().def(shader.id("%all"))).size(),
              4u);
  }
}

}  // namespace
}  // namespace morph
