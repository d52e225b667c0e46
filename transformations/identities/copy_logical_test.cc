#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

Fixture Shader(uint32_t version, std::string_view annotations = "") {
  return Fixture({.annotations = annotations,
                  .globals = R"(%Pair = OpTypeStruct %uint %uint
                                %Twin = OpTypeStruct %uint %uint
                                %Other = OpTypeStruct %uint %int)",
                  .body = R"(%pair = OpCompositeConstruct %Pair %x %y
                             %part = OpCompositeExtract %uint %pair 1
                             OpStore %out %part)",
                  .version = version});
}

std::string Copy(std::string_view twin) {
  return absl::Substitute(
      "copy_logical { use @%part:0 twin_type_id: $0 twin_fresh_id: %a fresh_id: %b }", twin);
}

TEST(CopyLogical, GoesThereAndBack) {
  Fixture shader = Shader(Version(1, 4));
  EXPECT_THAT(shader.Apply(Copy("%Twin")),
              testing::EndsWith(Tidy(R"(+ %a = OpCopyLogical %Twin %pair
                                                                     + %b = OpCopyLogical %Pair %a
                                                                     + %part = OpCompositeExtract %uint %b 1)")));
  EXPECT_TRUE(shader.AreSynonyms("%b", "%pair"));
}

TEST(CopyLogical, NeedsATrueTwinAndTheVersion) {
  EXPECT_THAT(Shader(Version(1, 3)).Check(Copy("%Twin")), IsInapplicable("1.4"));
  EXPECT_THAT(Shader(Version(1, 4)).Check(Copy("%Pair")), IsInapplicable("not a twin"));
  EXPECT_THAT(Shader(Version(1, 4)).Check(Copy("%Other")), IsInapplicable("not a twin"));
  EXPECT_THAT(
      Shader(Version(1, 4), "OpMemberDecorate %Twin 1 RelaxedPrecision").Check(Copy("%Twin")),
      IsUnproven("precision"));
}

}  // namespace
}  // namespace morph
