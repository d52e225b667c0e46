#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%unary = OpTypeFunction %uint %uint",
                                .variables = R"(%v = OpVariable %ptr_uint Function %uint_0
                    %unset = OpVariable %ptr_uint Function)",
                                .body = R"(%copy = OpCopyObject %ptr_uint %v
               %first = OpFunctionCall %uint %f %x
               %second = OpFunctionCall %uint %f %first
               OpStore %out %second)",
                                .functions = R"(%f = OpFunction %uint None %unary
                    %p = OpFunctionParameter %uint
                    %start = OpLabel
                    OpReturnValue %p
                    OpFunctionEnd)"};

std::string Step(std::string_view type, std::string_view first, std::string_view second,
                 std::string_view function = "%f") {
  return absl::Substitute(
      "add_parameter { function_id: $3 parameter_fresh_id: %new parameter_type_id: $0 "
      "call_parameter_ids { first: %first second: $1 } "
      "call_parameter_ids { first: %second second: $2 } function_type_fresh_id: %type }",
      type, first, second, function);
}

TEST(AddParameter, GivesEachCallItsOwnArgument) {
  Fixture shader(kShader);
  shader.Apply(Step("%uint", "%y", "%first"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(
      %first = OpFunctionCall %uint %f %x %y
      %second = OpFunctionCall %uint %f %first %first)")));
  EXPECT_THAT(shader.Text(), testing::HasSubstr("%unary = OpTypeFunction %uint %uint %uint\n"));
  EXPECT_EQ(shader["%p"].next(), shader["%new"]);
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%new"]));
}

TEST(AddParameter, PassesPointersToIrrelevantMemory) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%ptr_uint", "%v", "%v")), IsUnproven("pointee is not known"));
  shader.GivenIrrelevantPointee("%v").Apply(Step("%ptr_uint", "%v", "%v"));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%new"]));
  EXPECT_FALSE(shader.facts().IsIrrelevant(shader["%new"]));
}

TEST(AddParameter, KnowsThatAnArgumentMayLeadToUnwrittenMemory) {
  Fixture shader(kShader);
  shader.GivenIrrelevantPointee("%v").GivenIrrelevantPointee("%unset");
  shader.Apply(Step("%ptr_uint", "%v", "%unset"));
  const Context& context = shader.context();
  EXPECT_EQ(context.definedness().LevelOfRead(context.flow(), shader["%new"],
                                              shader.block("%start").terminator()),
            Definedness::Level::kUndefined);
}

TEST(AddParameter, RefusesWhatCannotBePassed) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step("%uint", "%x", "%x", "%main")), IsInapplicable("entry point"));
  EXPECT_THAT(shader.Check(Step("%void", "%x", "%x")), IsInapplicable("void"));
  EXPECT_THAT(shader.Check(Step("%uint", "%x", "%absent")), IsInapplicable("missing"));
  EXPECT_THAT(shader.Check(Step("%uint", "%first", "%x")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Step("%uint", "%x", "%true")), IsInapplicable("another type"));
  EXPECT_THAT(shader.Check(Step("%ptr_uint", "%v", "%copy")), IsInapplicable("not a variable"));
  EXPECT_THAT(shader.Check(Step("%ptr_Buffer", "%buffer", "%buffer")), IsInapplicable("may not"));
}

}  // namespace
}  // namespace morph
