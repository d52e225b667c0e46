#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%private_uint = OpTypePointer Private %uint",
                                .variables = R"(%set = OpVariable %ptr_uint Function %uint_1
                    %unset = OpVariable %ptr_uint Function)"};

std::string Copy(std::string_view source, int storage = 7, std::string_view initializer = "%uint_0",
                 std::string_view before = "@OpReturn") {
  return absl::Substitute(
      "add_copy_memory { fresh_id: %new source_id: $0 storage_class: $1 initializer_id: $2 "
      "instruction_descriptor $3 }",
      source, storage, initializer, before);
}

TEST(AddCopyMemory, CopiesIntoIrrelevantMemory) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Copy("%set")), Changes(R"(  %entry = OpLabel
      + %new = OpVariable %ptr_uint Function %uint_0
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      + OpCopyMemory %new %set)"));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%new"]));
}

TEST(AddCopyMemory, KeepsUndefinedValuesOutOfIrrelevantMemory) {
  Fixture shader(kShader);
  shader.Apply(Copy("%unset", 6));
  EXPECT_FALSE(shader.facts().HasIrrelevantPointee(shader["%new"]));
}

TEST(AddCopyMemory, PassesOnHowDefinedTheSourceIs) {
  for (std::string_view source : {"%set", "%unset"}) {
    Fixture shader(kShader);
    shader.Apply(Copy(source));
    const Context& context = shader.context();
    const Inst end = shader.block("%entry").terminator();
    const auto level =
        source == "%set" ? Definedness::Level::kDefined : Definedness::Level::kUndefined;
    EXPECT_EQ(context.definedness().LevelOfRead(context.flow(), shader["%new"], end), level);
    EXPECT_EQ(context.definedness().LevelOfRead(context.flow(), shader[source], end), level);
  }
}

TEST(AddCopyMemory, NeedsASourceThatIsSafeToRead) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Copy("%in_x")), IsUnproven("may race"));
  EXPECT_THAT(shader.Check(Copy("%x")), IsInapplicable("not a pointer"));
  EXPECT_THAT(shader.Check(Copy("%out", 7, "%uint_0", "@%x")), IsInapplicable("not available"));
}

TEST(AddCopyMemory, NeedsAVariableThatCanBeAdded) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Copy("%set", 4)), IsInapplicable("neither Function nor Private"));
  EXPECT_THAT(shader.Check(Copy("%set", 7, "%true")), IsInapplicable("not of the pointee type"));
}

}  // namespace
}  // namespace morph
