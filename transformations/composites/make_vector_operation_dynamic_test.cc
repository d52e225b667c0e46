#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%Pair = OpTypeStruct %uint %uint
                                              %pair = OpConstantNull %Pair
                                              %special_1 = OpSpecConstant %uint 1)",
                                .body = R"(%member = OpCompositeExtract %uint %pair 1
                                           %v = OpCompositeConstruct %v2uint %x %y
                                           %insert = OpCompositeInsert %v2uint %y %v 0
                                           %extract = OpCompositeExtract %uint %insert 1
                                           OpStore %out %extract)"};

std::string MakeDynamic(std::string_view inst, std::string_view index) {
  return absl::Substitute(
      "make_vector_operation_dynamic { instruction_result_id: $0 constant_index_id: $1 }", inst,
      index);
}

TEST(MakeVectorOperationDynamic, RewritesAnExtractAndKeepsWhatIsKnownOfIt) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenSynonyms("%extract", "%y").Apply(MakeDynamic("%extract", "%uint_1")),
              Changes(R"(  %insert = OpCompositeInsert %v2uint %y %v 0
                         - %extract = OpCompositeExtract %uint %insert 1
                         + %extract = OpVectorExtractDynamic %uint %insert %uint_1)"));
  EXPECT_TRUE(shader.AreSynonyms("%extract", "%y"));
  EXPECT_TRUE(shader.context().definedness().IsDefined(shader["%extract"]));
}

TEST(MakeVectorOperationDynamic, RewritesAnInsert) {
  EXPECT_THAT(Fixture(kShader).Apply(MakeDynamic("%insert", "%uint_0")),
              Changes(R"(  %v = OpCompositeConstruct %v2uint %x %y
                         - %insert = OpCompositeInsert %v2uint %y %v 0
                         + %insert = OpVectorInsertDynamic %v2uint %v %y %uint_0)"));
}

TEST(MakeVectorOperationDynamic, NeedsAnIndexThatStaysEqual) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(MakeDynamic("%extract", "%x")),
              IsInapplicable("not an integer constant"));
  EXPECT_THAT(shader.Check(MakeDynamic("%extract", "%uint_0")), IsUnproven("may differ"));
  EXPECT_THAT(shader.Check(MakeDynamic("%extract", "%special_1")), IsUnproven("may differ"));
  EXPECT_THAT(shader.GivenIrrelevant("%uint_1").Check(MakeDynamic("%extract", "%uint_1")),
              IsUnproven("irrelevant"));
}

TEST(MakeVectorOperationDynamic, NeedsAnOperationOnAVector) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(MakeDynamic("%v", "%uint_1")),
              IsInapplicable("an extract or an insert"));
  EXPECT_THAT(shader.Check(MakeDynamic("%member", "%uint_1")), IsInapplicable("not a vector"));
}

}  // namespace
}  // namespace morph
