#include "core/engine/shrinker/entry.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/fresh_ids.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/reflection.h"

namespace morph::shrinker {
namespace {

using google::protobuf::FieldDescriptor;

// Replaces each number directly in the message by what `map` gives for it.
void MapNumbers(Step& message, absl::FunctionRef<uint32_t(uint32_t)> map) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (const FieldDescriptor* field : FieldsOf(message, FieldDescriptor::CPPTYPE_UINT32)) {
    if (!field->is_repeated()) {
      reflection.SetUInt32(&message, field, map(reflection.GetUInt32(message, field)));
      continue;
    }
    const auto list = reflection.GetMutableRepeatedFieldRef<uint32_t>(&message, field);
    for (int i = 0; i < list.size(); ++i) list.Set(i, map(list.Get(i)));
  }
}

}  // namespace

bool Applies(const Context& context, const Entry& entry) {
  const Verdict verdict = entry.kind->CheckFully(context, *entry.step);
  return verdict.level() == Verdict::Level::kApplicable ||
         (!verdict.is_inapplicable() && verdict.reason() == entry.excuse);
}

Entry Altered(const Entry& entry, absl::FunctionRef<void(Step&)> alter) {
  std::shared_ptr<Step> step(entry.step->New());
  step->CopyFrom(*entry.step);
  alter(*step);
  return {entry.kind, std::move(step), entry.origin, entry.excuse};
}

SmallVector<Id> FreshIds(const Entry& entry) {
  return FreshIdFields(*entry.step->GetDescriptor()).In(*entry.step);
}

std::vector<uint32_t> MentionedIds(const Entry& entry) {
  std::vector<uint32_t> ids;
  Altered(entry, [&](Step& step) {
    ForEachMessage(step, [&](Step& part) {
      if (part.GetDescriptor() == proto::UInt32Pair::descriptor()) return;
      MapNumbers(part, [&](uint32_t number) { return ids.emplace_back(number); });
    });
  });
  const SmallVector<Id> fresh = FreshIds(entry);
  std::erase_if(ids, [&](Id id) { return std::ranges::count(fresh, id) != 0; });
  return ids;
}

std::vector<const FieldDescriptor*> FieldsOf(const Step& message, FieldDescriptor::CppType type) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  std::erase_if(fields, [&](const FieldDescriptor* field) { return field->cpp_type() != type; });
  return fields;
}

void ForEachMessage(Step& message, absl::FunctionRef<void(Step&)> visit) {
  visit(message);
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  for (const FieldDescriptor* field : FieldsOf(message, FieldDescriptor::CPPTYPE_MESSAGE)) {
    if (!field->is_repeated()) {
      ForEachMessage(*reflection.MutableMessage(&message, field), visit);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      ForEachMessage(*reflection.MutableRepeatedMessage(&message, field, i), visit);
    }
  }
}

void ReplaceId(Step& message, Id from, Id to) {
  ForEachMessage(message, [&](Step& part) {
    MapNumbers(part, [&](uint32_t number) { return number == from ? to : number; });
  });
}

}  // namespace morph::shrinker
