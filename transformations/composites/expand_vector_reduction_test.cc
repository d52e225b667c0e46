#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%v3bool = OpTypeVector %bool 3",
                                .body = R"(%less = OpULessThan %bool %x %y
                                           %v = OpCompositeConstruct %v3bool %less %true %less
                                           %any = OpAny %bool %v
                                           %all = OpAll %bool %v)"};

std::string Expand(std::string_view reduction, std::string_view ids = "%a, %b, %c, %ab, %abc") {
  return absl::Substitute("expand_vector_reduction { instruction_result_id: $0 fresh_ids: [$1] }",
                          reduction, ids);
}

TEST(ExpandVectorReduction, MakesASynonymOfAny) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Expand("%any")), Changes(R"(
        %v = OpCompositeConstruct %v3bool %less %true %less
      + %a = OpCompositeExtract %bool %v 0
      + %b = OpCompositeExtract %bool %v 1
      + %c = OpCompositeExtract %bool %v 2
      + %ab = OpLogicalOr %bool %a %b
      + %abc = OpLogicalOr %bool %c %ab)"));
  EXPECT_TRUE(shader.AreSynonyms("%abc", "%any"));
  EXPECT_TRUE(shader.AreSynonyms("%b", "%v[1]"));
}

TEST(ExpandVectorReduction, ExpandsAllWithAnd) {
  EXPECT_THAT(Fixture(kShader).Apply(Expand("%all")),
              testing::HasSubstr("%abc = OpLogicalAnd %bool %c %ab"));
}

TEST(ExpandVectorReduction, RecordsNothingOfAnIrrelevantVector) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%v").Apply(Expand("%any"));
  EXPECT_FALSE(shader.AreSynonyms("%abc", "%any"));
}

TEST(ExpandVectorReduction, NeedsAReductionAndItsIds) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Expand("%less")), IsInapplicable("an OpAny or an OpAll"));
  EXPECT_THAT(shader.Check(Expand("%any", "%a, %b, %ab")), IsInapplicable("a fresh id for each"));
}

}  // namespace
}  // namespace morph
