
#include "core/checking.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {
    .annotations = R"(OpName %sum "sum"
                                                  OpDecorate %sum NoContraction
                                                  OpDecorate %group RelaxedPrecision
                                                  %group = OpDecorationGroup
                                                  OpGroupDecorate %group %x %sum %y)",
    .globals = "%private = OpTypePointer Private %uint\n%global = OpVariable %private Private",
    .body = "%sum = OpIAdd %uint %x %y\n%other = OpIMul %uint %x %y",
    .version = Version(1, 4)};

bool IsAnnotated(Inst inst) {
  return NameOf(inst) == "sum" && HasDecoration(inst, spv::Decoration::NoContraction) &&
         HasDecoration(inst, spv::Decoration::RelaxedPrecision);
}

void ExpectSound(const Context& context) {
  EXPECT_EQ(Validate(context.module().Write(), context.target()), absl::OkStatus());
  EXPECT_EQ(CheckAnalyses(context), absl::OkStatus());
}

TEST(Annotations, AreKeptMovedOrDropped) {
  for (Annotations policy : {Annotations::kKeep, Annotations::kMove, Annotations::kDrop}) {
    Fixture shader(kShader);
    shader.context().Edit().Transfer(policy, shader["%sum"], shader.id("%other"));
    EXPECT_EQ(IsAnnotated(shader["%sum"]), policy == Annotations::kKeep);
    EXPECT_EQ(shader["%sum"].annotations().empty(), policy != Annotations::kKeep);
    EXPECT_EQ(IsAnnotated(shader["%other"]), policy != Annotations::kDrop);
    EXPECT_TRUE(HasDecoration(shader["%y"], spv::Decoration::RelaxedPrecision));
    ExpectSound(shader.context());
  }
}

TEST(Annotations, GoWithARemovedInstruction) {
  Fixture shader(kShader);
  shader.context().Edit().Remove(shader["%sum"]);
  shader.context().Edit().Remove(shader["%global"]);
  EXPECT_THAT(shader.Text(), testing::Not(testing::AnyOf(testing::HasSubstr("%sum"),
                                                         testing::HasSubstr("%global"))));
  EXPECT_THAT(shader.Text(), testing::HasSubstr("OpGroupDecorate %group %x %y\n"));
  ExpectSound(shader.context());
}

TEST(Annotations, AreAddedBeforeTheFirstType) {
  Fixture shader(kShader);
  shader.context().Edit().AddDecoration(
      {Op::OpMemberDecorate,
       0,
       0,
       {shader.id("%Buffer"), Literal(0), Literal(spv::Decoration::Volatile)}});
  EXPECT_THAT(shader.Text(), testing::HasSubstr("OpMemberDecorate %Buffer 0 Volatile\n%void = "));
  EXPECT_TRUE(shader.context().TraitsOf(shader["%Buffer"].AsType()).Has(Traits::kVolatile));
  ExpectSound(shader.context());
}

}  // namespace
}  // namespace morph
