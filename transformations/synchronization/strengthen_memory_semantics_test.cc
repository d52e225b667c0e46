#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Shader(std::string_view body) {
  return Fixture({.globals = R"(%acquire = OpConstant %uint 0x42
                                %release = OpConstant %uint 0x44
                                %both = OpConstant %uint 0x48
                                %shared = OpConstant %uint 0x108
                                %all = OpConstant %uint 0x148)",
                  .body = body});
}

std::string Strengthen(std::string_view semantics) {
  return absl::Substitute("strengthen_memory_semantics { instruction @%r semantics_id: $0 }",
                          semantics);
}

TEST(StrengthenMemorySemantics, OnlyAddsOrder) {
  Fixture shader = Shader("%r = OpAtomicIAdd %uint %out %uint_1 %uint_0 %x");
  shader.Apply(Strengthen("%acquire"));
  EXPECT_THAT(shader.Check(Strengthen("%release")), IsInapplicable("not stronger"));
  shader.Apply(Strengthen("%both"));
  EXPECT_THAT(shader.Check(Strengthen("%shared")), IsInapplicable("not stronger"));
  EXPECT_THAT(shader.Apply(Strengthen("%all")),
              testing::HasSubstr("+ %r = OpAtomicIAdd %uint %out %uint_1 %all %x"));
}

TEST(StrengthenMemorySemantics, NeverReleasesInALoadOrOrdersNoMemory) {
  Fixture shader = Shader("%r = OpAtomicLoad %uint %out %uint_1 %uint_0");
  EXPECT_THAT(shader.Check(Strengthen("%both")), IsInapplicable("may not have"));
  EXPECT_THAT(shader.Check(Strengthen("%uint_2")), IsInapplicable("may not have"));
  EXPECT_THAT(shader.Check(Strengthen("%acquire")), IsApplicable());
}

}  // namespace
}  // namespace morph
