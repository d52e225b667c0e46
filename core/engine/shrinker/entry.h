// Steps as the shrinker holds them.

#ifndef CORE_ENGINE_SHRINKER_ENTRY_H_
#define CORE_ENGINE_SHRINKER_ENTRY_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/context.h"
#include "core/registry.h"

namespace morph::shrinker {

struct Entry {
  const Kind* kind;
  std::shared_ptr<const Step> step;
  // Its position in the full sequence.
  uint32_t origin;
  // Why it was unproven there, if it was. It may stay so for that reason alone.
  std::string_view excuse;

  bool operator==(const Entry& other) const { return step == other.step; }
};

// In order of origin.
using Entries = std::vector<Entry>;

bool Applies(const Context& context, const Entry& entry);

// A copy whose message is altered.
Entry Altered(const Entry& entry, absl::FunctionRef<void(Step&)> alter);

// The ids that it brings into being.
SmallVector<Id> FreshIds(const Entry& entry);

// Its other numbers, any of which may be an id. Pairs are left out: they are maps, whose entries
// matter only if their keys exist.
std::vector<uint32_t> MentionedIds(const Entry& entry);

// Those of that type that are set.
std::vector<const google::protobuf::FieldDescriptor*> FieldsOf(
    const Step& message, google::protobuf::FieldDescriptor::CppType type);

// Visits the message and those inside it.
void ForEachMessage(Step& message, absl::FunctionRef<void(Step&)> visit);

// In every number of the message, to any depth.
void ReplaceId(Step& message, Id from, Id to);

}  // namespace morph::shrinker

#endif  // CORE_ENGINE_SHRINKER_ENTRY_H_
