#include "core/descriptors.h"

#include <cstdint>

#include "testing/fixture.h"

namespace morph {
namespace {

TEST(Descriptors, FindWhatTheyDescribe) {
  Fixture shader({.capabilities = "OpCapability Int64",
                  .globals = "%ulong = OpTypeInt 64 0",
                  .body = R"(%wide = OpUConvert %ulong %x
                             OpStore %out %x
                             OpStore %out %y
                             OpSelectionMerge %end None
                             OpSwitch %wide %end 5000000000 %end
                             %end = OpLabel)"});
  const Module& module = shader.context().module();
  for (Inst inst : shader.block("%entry").instructions()) {
    EXPECT_EQ(Find(module, Describe(inst)), inst);
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      if (inst.IsIdWord(i)) EXPECT_EQ(Find(module, Describe(inst.use(i))), inst.use(i));
    }
  }
  const proto::InstructionDescriptor second_store = Describe(shader["%wide"].next().next());
  EXPECT_EQ(second_store.base_instruction_result_id(), shader.id("%wide"));
  EXPECT_EQ(second_store.num_opcodes_to_ignore(), 1u);
  // The 64-bit literal is two words, but one operand.
  EXPECT_EQ(Describe(shader.block("%entry").terminator().use(4)).in_operand_index(), 3u);
}

TEST(Descriptors, DoNotLeaveTheirBlock) {
  Fixture shader({.body = "OpBranch %next\n%next = OpLabel"});
  proto::InstructionDescriptor descriptor = Describe(shader.block("%next").terminator());
  descriptor.set_base_instruction_result_id(shader.id("%entry"));
  EXPECT_FALSE(Find(shader.context().module(), descriptor));
}

}  // namespace
}  // namespace morph
