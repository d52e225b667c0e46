#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%private_uint = OpTypePointer Private %uint
                  %undefined = OpUndef %uint)",
                                .body = R"(%call = OpFunctionCall %void %pure
               OpStore %out %x)",
                                .functions = R"(%pure = OpFunction %void Pure %fn
                    %pure_entry = OpLabel
                    %inner_call = OpFunctionCall %void %inner
                    OpReturn
                    OpFunctionEnd
                    %inner = OpFunction %void None %fn
                    %inner_entry = OpLabel
                    %sum = OpIAdd %uint %uint_1 %uint_1
                    OpReturn
                    OpFunctionEnd)",
                                .version = Version(1, 4)};

std::string Push(std::string_view value, int storage = 7, std::string_view before = "@OpStore",
                 std::string_view initializer = "%uint_0") {
  return absl::Substitute(
      "push_id_through_variable { value_id: $0 variable_storage_class: $1 instruction_descriptor "
      "$2 "
      "initializer_id: $3 variable_id: %variable value_synonym_id: %new }",
      value, storage, before, initializer);
}

TEST(PushIdThroughVariable, MakesASynonym) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Push("%x")), Changes(R"(  %entry = OpLabel
      + %variable = OpVariable %ptr_uint Function %uint_0
        %call = OpFunctionCall %void %pure
      + OpStore %variable %x
      + %new = OpLoad %uint %variable)"));
  EXPECT_TRUE(shader.AreSynonyms("%new", "%x"));
  EXPECT_FALSE(shader.facts().HasIrrelevantPointee(shader["%variable"]));
}

TEST(PushIdThroughVariable, ListsAPrivateVariableInTheInterface) {
  EXPECT_THAT(Fixture(kShader).Apply(Push("%x", 6)),
              testing::HasSubstr("\"main\" %buffer %variable"));
}

TEST(PushIdThroughVariable, RecordsNothingOfAnIrrelevantOrUndefinedValue) {
  for (std::string_view value : {"%uint_1", "%undefined"}) {
    Fixture shader(kShader);
    shader.GivenIrrelevant("%uint_1").Apply(Push(value));
    EXPECT_FALSE(shader.AreSynonyms("%new", value));
  }
}

TEST(PushIdThroughVariable, WritesNoGlobalUnderAPureFunction) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Push("%uint_1", 6, "@%sum")), IsUnproven("Pure or Const"));
  EXPECT_THAT(shader.Check(Push("%uint_1", 7, "@%sum")), IsApplicable());
}

TEST(PushIdThroughVariable, WritesNoGlobalInALivesafeFunction) {
  Fixture shader({.globals = kShader.globals, .functions = R"(%f = OpFunction %void None %fn
                                  %f_entry = OpLabel
                                  %sum = OpIAdd %uint %uint_1 %uint_1
                                  OpReturn
                                  OpFunctionEnd)"});
  EXPECT_THAT(shader.Check(Push("%uint_1", 6, "@%sum")), IsApplicable());
  shader.context().facts().MarkLivesafe(shader["%f"].function());
  EXPECT_THAT(shader.Check(Push("%uint_1", 6, "@%sum")), IsUnproven("livesafe"));
}

TEST(PushIdThroughVariable, NeedsAValueAndAVariableForIt) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Push("%call")), IsInapplicable("value is missing"));
  EXPECT_THAT(shader.Check(Push("%y", 7, "@%x")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Push("%true", 7, "@OpStore", "%false")),
              IsInapplicable("pointer type is missing"));
  EXPECT_THAT(shader.Check(Push("%x", 7, "@OpStore", "%y")), IsInapplicable("not a constant"));
}

}  // namespace
}  // namespace morph
