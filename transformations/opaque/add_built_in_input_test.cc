#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kGlobals = R"(%in_uint = OpTypePointer Input %uint
                                         %in_float = OpTypePointer Input %float)";

std::string Add(spv::BuiltIn built_in, std::string_view type = "%in_uint",
                std::string_view id = "%new") {
  return absl::Substitute("add_built_in_input { fresh_id: $0 pointer_type_id: $1 built_in: $2 }",
                          id, type, static_cast<int>(built_in));
}

TEST(AddBuiltInInput, JoinsTheInterfaceOnceInAnyVersion) {
  for (uint32_t version : {Version(1, 0), Version(1, 4)}) {
    Fixture shader({.globals = kGlobals, .version = version});
    EXPECT_THAT(shader.Apply(Add(spv::BuiltIn::LocalInvocationIndex)),
                testing::AllOf(testing::ContainsRegex(R"("main"( %buffer)? %new)"),
                               testing::HasSubstr("OpDecorate %new BuiltIn LocalInvocationIndex")));
    EXPECT_THAT(shader.Check(Add(spv::BuiltIn::LocalInvocationIndex, "%in_uint", "%again")),
                IsInapplicable("already"));
  }
}

TEST(AddBuiltInInput, NeedsAHarmlessBuiltInOfTheStageAndItsType) {
  Fixture shader({.globals = kGlobals});
  EXPECT_THAT(shader.Check(Add(spv::BuiltIn::SampleId)), IsInapplicable("might change"));
  EXPECT_THAT(shader.Check(Add(spv::BuiltIn::VertexIndex)), IsInapplicable("stage lacks"));
  EXPECT_THAT(shader.Check(Add(spv::BuiltIn::GlobalInvocationId)), IsInapplicable("does not suit"));
  EXPECT_THAT(shader.Check(Add(spv::BuiltIn::LocalInvocationIndex, "%in_float")),
              IsInapplicable("does not suit"));
}

}  // namespace
}  // namespace morph
