
#include "core/fresh_ids.h"

#include "google/protobuf/text_format.h"
#include "proto/functions.pb.h"
#include "testing/fixture.h"

namespace morph {
namespace {

template <typename Message>
SmallVector<Id> FreshIdsIn(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return FreshIdFields(*Message::descriptor()).In(message);
}

TEST(FreshIds, AreFoundInMapsAndNestedMessages) {
  EXPECT_THAT(FreshIdsIn<proto::TransformationInlineFunction>(
                  "function_call_id: 1 result_id_map { first: 2 second: 3 }"),
              testing::ElementsAre(3));
  EXPECT_THAT(FreshIdsIn<proto::TransformationAddFunction>(R"(
      instruction { result_id: 4 } instruction { opcode: 62 }
      access_chain_clamping_info { access_chain_id: 5 compare_and_select_ids { first: 6 second: 7 } })"),
              testing::UnorderedElementsAre(4, 6, 7));
}

TEST(FreshIds, MustBeLegalUnusedAndDistinct) {
  Fixture shader({});
  const Module& module = shader.context().module();
  EXPECT_TRUE(CheckFresh(module, {500, kMaxIdBound - 1}).is_certain());
  EXPECT_EQ(CheckFresh(module, {0}).reason(), "a fresh id is 0 or beyond the limit");
  EXPECT_EQ(CheckFresh(module, {kMaxIdBound}).reason(), "a fresh id is 0 or beyond the limit");
  EXPECT_EQ(CheckFresh(module, {500, shader.id("%x")}).reason(), "a fresh id is already in use");
  EXPECT_EQ(CheckFresh(module, {500, 501, 500}).reason(), "a fresh id is repeated");
}

TEST(FreshIdMap, FallsBackOnOverflowIdsOnlyInAReplay) {
  Fixture shader({});
  Context& context = shader.context();
  google::protobuf::RepeatedPtrField<proto::UInt32Pair> pairs;
  pairs.Add()->set_first(1);
  pairs[0].set_second(100);
  FreshIdMap map(pairs);
  EXPECT_TRUE(map.CanMap(context, 1));
  EXPECT_FALSE(map.CanMap(context, 2));
  context.StartOverflowIdsAt(200);
  EXPECT_EQ(map.Map(context, 1), 100u);
  EXPECT_EQ(map.Map(context, 3), 200u);
  EXPECT_EQ(map.Map(context, 2), 201u);
  EXPECT_EQ(map.Map(context, 3), 200u);
}

}  // namespace
}  // namespace morph
