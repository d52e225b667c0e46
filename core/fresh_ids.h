// The ids that a step brings into being: the fields that proto/fresh.proto marks.

#ifndef CORE_FRESH_IDS_H_
#define CORE_FRESH_IDS_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/context.h"
#include "core/ir/module.h"
#include "core/verdict.h"
#include "google/protobuf/message.h"
#include "proto/descriptors.pb.h"
#include "proto/fresh.pb.h"

namespace morph {

// Where the fresh ids are in one type of message, to any depth.
class FreshIdFields {
 public:
  explicit FreshIdFields(const google::protobuf::Descriptor& message);

  SmallVector<Id> In(const google::protobuf::Message& step) const;

 private:
  struct Field;

  void Collect(const google::protobuf::Message& message, SmallVector<Id>& ids) const;

  std::vector<Field> fields_;
};

struct FreshIdFields::Field {
  const google::protobuf::FieldDescriptor* descriptor;
  proto::Freshness freshness;
  // For an unmarked field that is a message with fresh ids of its own.
  std::vector<FreshIdFields> nested;
};

// That they are legal, unused and distinct.
Verdict CheckFresh(const Module& module, SmallVector<Id> ids);

// A step's map from old ids to fresh ones, which falls back on overflow ids.
class FreshIdMap {
 public:
  explicit FreshIdMap(const google::protobuf::RepeatedPtrField<proto::UInt32Pair>& pairs);

  bool CanMap(const Context& context, Id old_id) const;
  // The same id each time that it is asked.
  Id Map(Context& context, Id old_id);

 private:
  absl::flat_hash_map<Id, Id> ids_;
};

}  // namespace morph

#endif  // CORE_FRESH_IDS_H_
