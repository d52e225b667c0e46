
#include "testing/fixture.h"

namespace morph {
namespace {

TEST(ComputeDataSynonymFactClosure, MakesWholesWithEqualPartsEqual) {
  Fixture shader({.body = R"(%a = OpCompositeConstruct %v2uint %x %y
                             %b = OpCompositeConstruct %v2uint %x %y
                             %c = OpCompositeConstruct %v2uint %x %x)"});
  shader.GivenSynonyms("%a[0]", "%x").GivenSynonyms("%a[1]", "%y");
  shader.GivenSynonyms("%b[0]", "%x").GivenSynonyms("%b[1]", "%y");
  shader.GivenSynonyms("%c[0]", "%x").GivenSynonyms("%c[1]", "%x");
  EXPECT_FALSE(shader.AreSynonyms("%a", "%b"));
  EXPECT_THAT(shader.Apply("compute_data_synonym_fact_closure {}"), Changes(""));
  EXPECT_TRUE(shader.AreSynonyms("%a", "%b"));
  EXPECT_FALSE(shader.AreSynonyms("%a", "%c"));
}

}  // namespace
}  // namespace morph
