#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Shader(std::string_view capability, bool is_fragment = false) {
  return Fixture({.capabilities = absl::StrCat("OpCapability GroupNonUniform", capability),
                  .globals = "%subgroup = OpConstant %uint 3 \n %int_2 = OpConstant %int 2",
                  .is_fragment = is_fragment});
}

std::string Add(Op opcode, std::string_view value) {
  return absl::Substitute(
      "add_subgroup_synonym { fresh_id: %new opcode: $0 value_id: $1 insert_before @OpReturn }",
      static_cast<int>(opcode), value);
}

TEST(AddSubgroupSynonym, UsesWhatTheModuleDeclares) {
  Fixture shader = Shader("Arithmetic");
  EXPECT_THAT(shader.Check(Add(Op::OpGroupNonUniformBroadcastFirst, "%uint_2")),
              IsInapplicable("capabilities"));
  EXPECT_THAT(shader.Check(Add(Op::OpGroupNonUniformIAdd, "%uint_2")),
              IsInapplicable("capabilities"));
  EXPECT_THAT(shader.Check(Add(Op::OpGroupNonUniformUMin, "%int_2")),
              IsInapplicable("no such operation"));
  EXPECT_THAT(shader.Apply(Add(Op::OpGroupNonUniformUMin, "%uint_2")),
              testing::HasSubstr("OpGroupNonUniformUMin %uint %subgroup Reduce %uint_2"));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%uint_2"));
  EXPECT_THAT(Shader("Vote").Apply(Add(Op::OpGroupNonUniformAll, "%true")),
              testing::HasSubstr("OpGroupNonUniformAll %bool %subgroup %true"));
}

TEST(AddSubgroupSynonym, NeedsAUniformValueInAComputeShader) {
  EXPECT_THAT(Shader("Ballot").Check(Add(Op::OpGroupNonUniformBroadcastFirst, "%x")),
              IsUnproven("may differ"));
  EXPECT_THAT(Shader("Ballot", true).Check(Add(Op::OpGroupNonUniformBroadcastFirst, "%uint_2")),
              IsInapplicable("other stages"));
}

}  // namespace
}  // namespace morph
