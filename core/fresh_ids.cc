#include "core/fresh_ids.h"

#include <algorithm>
#include <utility>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

namespace morph {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

FreshIdFields::FreshIdFields(const google::protobuf::Descriptor& message) {
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor* field = message.field(i);
    if (const proto::Freshness freshness = field->options().GetExtension(proto::fresh)) {
      fields_.push_back({field, freshness});
    } else if (field->message_type() != nullptr) {
      FreshIdFields nested(*field->message_type());
      if (!nested.fields_.empty()) fields_.push_back({field, freshness, {std::move(nested)}});
    }
  }
}

SmallVector<Id> FreshIdFields::In(const Message& step) const {
  SmallVector<Id> ids;
  Collect(step, ids);
  return ids;
}

void FreshIdFields::Collect(const Message& message, SmallVector<Id>& ids) const {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (const auto& [field, freshness, nested] : fields_) {
    const auto add = [&](Id id) {
      if (id != 0 || freshness == proto::FRESH_ID || freshness == proto::FRESH_SECOND) {
        ids.push_back(id);
      }
    };
    const bool is_list = field->is_repeated();
    for (int i = 0; i < (is_list ? reflection.FieldSize(message, field) : 1); ++i) {
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
        add(is_list ? reflection.GetRepeatedUInt32(message, field, i)
                    : reflection.GetUInt32(message, field));
        continue;
      }
      const Message& part = is_list ? reflection.GetRepeatedMessage(message, field, i)
                                    : reflection.GetMessage(message, field);
      if (!nested.empty()) {
        nested.front().Collect(part, ids);
        continue;
      }
      const auto& pair = google::protobuf::DownCastMessage<proto::UInt32Pair>(part);
      if (freshness == proto::FRESH_BOTH) add(pair.first());
      add(pair.second());
    }
  }
}

Verdict CheckFresh(const Module& module, SmallVector<Id> ids) {
  std::ranges::sort(ids);
  return Verdict()
      .Require(ids.empty() || (ids.front() > 0 && ids.back() < kMaxIdBound),
               "a fresh id is 0 or beyond the limit")
      .Require(std::ranges::none_of(ids, [&](Id id) { return !!module.def(id); }),
               "a fresh id is already in use")
      .Require(std::ranges::adjacent_find(ids) == ids.end(), "a fresh id is repeated");
}

FreshIdMap::FreshIdMap(const google::protobuf::RepeatedPtrField<proto::UInt32Pair>& pairs) {
  for (const proto::UInt32Pair& pair : pairs) ids_[pair.first()] = pair.second();
}

bool FreshIdMap::CanMap(const Context& context, Id old_id) const {
  return context.has_overflow_ids() || ids_.contains(old_id);
}

Id FreshIdMap::Map(Context& context, Id old_id) {
  Id& id = ids_[old_id];
  if (id == 0) id = context.TakeOverflowId();
  return id;
}

}  // namespace morph
