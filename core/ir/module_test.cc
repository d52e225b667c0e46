#include <cstdint>
#include <vector>

#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"

namespace morph {
namespace {

TEST(Module, WritesBackWhatItRead) {
  for (const char* path : {"testing/inputs/awkward.spvasm", "testing/inputs/kernel.spvasm",
                           "testing/inputs/debug_info.spv"}) {
    const std::vector<uint32_t> words = ReadModuleFile(path).value();
    EXPECT_TRUE(Module::Parse(words).value().Write() == words) << path;
  }
}

TEST(Module, RefusesWhatWouldCorruptItsTables) {
  std::vector<uint32_t> words = Assemble("%5 = OpTypeVoid\n%6 = OpTypeFunction %5").value();
  EXPECT_FALSE(Module::Parse(absl::MakeSpan(words).first(3)).ok());
  EXPECT_FALSE(Module::Parse(absl::MakeSpan(words).first(words.size() - 1)).ok());
  words[3] = 6;
  EXPECT_THAT(Module::Parse(words).status().message(), testing::HasSubstr("id 6 is not below"));
  words[3] = 0xFFFFFFFF;
  EXPECT_THAT(Module::Parse(words).status().message(), testing::HasSubstr("id bound exceeds"));
}

TEST(Module, NullViewsAnswerWithNothing) {
  const Fixture shader({});
  const Inst none = shader.context().module().def(0xFFFFFFFF);
  EXPECT_FALSE(
      none.type().pointee().component(3).operand(7).block().terminator().next().function().entry());
  EXPECT_EQ(none.word(5), 0u);
  EXPECT_TRUE(none.uses().empty());
  EXPECT_TRUE(none.block().instructions().empty());
  EXPECT_THAT(none.function().Parameters(), testing::IsEmpty());
}

TEST(Module, KnowsImpliedCapabilities) {
  EXPECT_TRUE(Fixture({}).context().module().Has(spv::Capability::Matrix));
  EXPECT_FALSE(Fixture({}).context().module().Has(spv::Capability::Int64));
}

TEST(Module, SeesDecorationsThroughGroups) {
  Fixture shader({.annotations = R"(OpName %x "first"
                                    OpDecorate %group RelaxedPrecision
                                    %group = OpDecorationGroup
                                    OpGroupDecorate %group %x)"});
  EXPECT_TRUE(HasDecoration(shader["%x"], spv::Decoration::RelaxedPrecision));
  EXPECT_FALSE(HasDecoration(shader["%y"], spv::Decoration::RelaxedPrecision));
  EXPECT_EQ(FindDecoration(shader["%Buffer"], spv::Decoration::Offset, 2), 8u);
  EXPECT_EQ(NameOf(shader["%x"]), "first");
}

TEST(Assemble, KeepsNumbersAndTakesTheVersionFromItsComment) {
  const std::vector<uint32_t> words =
      Assemble("; SPIR-V\r\n; Version: 1.2 \r\n%42 = OpTypeVoid\r\n").value();
  EXPECT_EQ(words[1], Version(1, 2));
  EXPECT_EQ(words.back(), 42u);
  EXPECT_THAT(Assemble("; Version: 2.0").status().message(), testing::HasSubstr("'2.0'"));
  EXPECT_THAT(Assemble("\n%1 = OpNonsense").status().message(), testing::HasSubstr("line 2"));
}

}  // namespace
}  // namespace morph
