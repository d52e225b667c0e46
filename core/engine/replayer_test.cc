#include "core/engine/replayer.h"

#include <string_view>
#include <vector>

#include "core/engine/sequence_file.h"
#include "testing/fixture.h"

namespace morph {
namespace {

// The only kind in this program. It declares %fresh_id as an OpUndef of %type_id, or for a type of
// 0 takes an overflow id for a bool. Declaring an undefined float stands for an unproven step.
Verdict Check(const Context& context, const proto::TransformationAddGlobalUndef& step) {
  const Type type = context.module().type(step.type_id());
  return Verdict()
      .Require(type || step.type_id() == 0, "no type")
      .Prove(!type.is_float(), "a float");
}

void Apply(Context& context, const proto::TransformationAddGlobalUndef& step) {
  if (step.type_id() != 0) {
    context.Edit().AddGlobal({Op::OpUndef, step.type_id(), step.fresh_id()});
  } else {
    context.Edit().AddGlobal(
        {Op::OpUndef, context.FindType({Op::OpTypeBool}).id(), context.TakeOverflowId()});
  }
}

const RegisterTransformation kKind("For this test.", Check, Apply);

class Replayer : public testing::Test {
 protected:
  void Add(Id fresh, std::string_view type) {
    auto& step = *sequence_.add_transformation()->mutable_add_global_undef();
    step.set_fresh_id(fresh);
    step.set_type_id(type.empty() ? 0 : shader_.id(type));
  }

  // The ids that a replay defines.
  std::vector<Id> Defined(const ReplayOptions& options = {}) {
    Context context = shader_.context();
    result_ = Replay(context, sequence_, options);
    std::vector<Id> ids;
    for (Inst inst : context.module().globals()) {
      if (inst.Is(Op::OpUndef)) ids.push_back(inst.id());
    }
    return ids;
  }

  Fixture shader_{{}};
  proto::TransformationSequence sequence_;
  absl::StatusOr<Replayed> result_;
};

using testing::ElementsAre;

TEST_F(Replayer, TakesARangeFromEitherEnd) {
  for (Id id : {100, 101, 102}) Add(id, "%uint");
  EXPECT_THAT(Defined(), ElementsAre(100, 101, 102));
  EXPECT_THAT(Defined({.range = 1}), ElementsAre(100));
  EXPECT_THAT(Defined({.range = -1}), ElementsAre(100, 101));
  EXPECT_THAT(Defined({.range = 9}), ElementsAre(100, 101, 102));
  EXPECT_THAT(Defined({.range = -9}), ElementsAre());
}

TEST_F(Replayer, SkipsInapplicableStepsAndNotesUnprovenOnes) {
  Add(100, "%x");
  Add(101, "%float");
  Add(102, "%uint");
  EXPECT_THAT(Defined(), ElementsAre(101, 102));
  ASSERT_THAT(result_->notes, testing::SizeIs(2));
  EXPECT_FALSE(result_->notes[0].was_applied);
  EXPECT_EQ(result_->notes[1].number, 2u);
  EXPECT_EQ(result_->notes[1].verdict.reason(), "a float");
  EXPECT_THAT(Defined({.skip_unproven = true}), ElementsAre(102));
}

TEST_F(Replayer, StartsOverflowIdsAboveTheWholeFile) {
  Add(100, "");
  Add(300, "%uint");
  EXPECT_THAT(Defined({.range = 1}), ElementsAre(301));
}

TEST_F(Replayer, NamesTheStepThatBreaksTheModule) {
  Add(100, "%x");
  Add(101, "%void");
  Add(102, "%uint");
  EXPECT_THAT(Defined({.checks = {.validity = true}}), ElementsAre(101));
  EXPECT_THAT(result_->applied.fault().message(),
              testing::StartsWith("step 2 (add_global_undef) broke"));
}

TEST_F(Replayer, ReportsAKindThatItLacksByNameOrNumber) {
  Add(100, "%uint");
  sequence_.add_transformation()->mutable_merge_blocks();
  EXPECT_THAT(Defined(), ElementsAre());
  EXPECT_THAT(result_.status().message(), testing::StartsWith("step 2 is merge_blocks"));
  EXPECT_THAT(Defined({.range = 1}), ElementsAre(100));
  sequence_.mutable_transformation(1)->Clear();
  sequence_.mutable_transformation(1)->mutable_unknown_fields()->AddLengthDelimited(777, "");
  Defined();
  EXPECT_THAT(result_.status().message(), testing::StartsWith("step 2 is of kind number 777"));
}

TEST_F(Replayer, ItsRecordingShowsWhetherItWasEdited) {
  for (Id id : {100, 101}) Add(id, "%uint");
  Defined();
  EXPECT_EQ(result_->applied.bytes(), sequence_.SerializeAsString());
  proto::TransformationSequence stored;
  ASSERT_TRUE(stored.ParseFromString(SerializeSequence(result_->applied, {})));
  EXPECT_FALSE(WasEdited(stored));
  stored.mutable_transformation()->RemoveLast();
  EXPECT_TRUE(WasEdited(stored));
}

}  // namespace
}  // namespace morph
