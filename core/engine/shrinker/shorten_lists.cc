#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/engine/shrinker/edits.h"
#include "core/engine/shrinker/function_text.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/reflection.h"

namespace morph::shrinker {
namespace {

using google::protobuf::FieldDescriptor;

std::vector<const FieldDescriptor*> ListsOf(const Step& step) {
  std::vector<const FieldDescriptor*> fields = FieldsOf(step, FieldDescriptor::CPPTYPE_UINT32);
  std::erase_if(fields, [](const FieldDescriptor* field) { return !field->is_repeated(); });
  return fields;
}

int ParameterCount(const FunctionText& function) {
  return static_cast<int>(std::ranges::count(function, Op::OpFunctionParameter, OpcodeOf));
}

// A function's parameters count as a list.
int LongestList(const Step& step) {
  int longest = ParameterCount(FunctionIn(step));
  for (const FieldDescriptor* field : ListsOf(step)) {
    longest = std::max(longest, step.GetReflection()->FieldSize(step, field));
  }
  return longest;
}

// Counting from the end lines up added parameters with the function type that ends in them.
Entry Shortened(const Entry& entry, int from_end) {
  return Altered(entry, [&](Step& step) {
    for (const FieldDescriptor* field : ListsOf(step)) {
      const auto list = step.GetReflection()->GetMutableRepeatedFieldRef<uint32_t>(&step, field);
      if (from_end >= list.size()) continue;
      for (int i = list.size() - from_end; i < list.size(); ++i) list.SwapElements(i - 1, i);
      list.RemoveLast();
    }
    FunctionText function = FunctionIn(step);
    if (from_end >= ParameterCount(function)) return;
    function.erase(function.begin() + ParameterCount(function) - from_end);
    SetFunction(step, function);
  });
}

// Also shortens each later step that does not apply as it is.
std::optional<Entries> Mended(Context context, Entries entries, size_t last_changed, int from_end) {
  for (size_t i = 0; i < entries.size(); ++i) {
    if (!Applies(context, entries[i])) {
      if (i <= last_changed) return std::nullopt;
      entries[i] = Shortened(entries[i], from_end);
      if (!Applies(context, entries[i])) return std::nullopt;
    }
    entries[i].kind->Apply(context, *entries[i].step);
  }
  return entries;
}

// A list's type is declared by an earlier step, so starting there mends the rest.
Edit ShortenFrom(const Context& start, uint32_t origin, int from_end) {
  return [&start, origin, from_end](Entries entries) -> std::optional<Entries> {
    const auto entry = std::ranges::find(entries, origin, &Entry::origin);
    if (entry == entries.end() || from_end >= LongestList(*entry->step)) return std::nullopt;
    *entry = Shortened(*entry, from_end);
    return Mended(start, entries, entry - entries.begin(), from_end);
  };
}

}  // namespace

std::vector<Edit> ShortenLists(const Context& start, const Entries& entries) {
  std::vector<Edit> edits;
  for (const Entry& entry : entries) {
    for (int from_end = LongestList(*entry.step) - 1; from_end >= 0; --from_end) {
      edits.push_back(ShortenFrom(start, entry.origin, from_end));
    }
  }
  return edits;
}

std::vector<Edit> ClearFlags(const Entries& entries) {
  std::vector<Edit> edits;
  for (size_t i = 0; i < entries.size(); ++i) {
    for (const FieldDescriptor* field : FieldsOf(*entries[i].step, FieldDescriptor::CPPTYPE_BOOL)) {
      edits.emplace_back([i, field](Entries changed) {
        changed[i] = Altered(changed[i],
                             [&](Step& step) { step.GetReflection()->ClearField(&step, field); });
        return changed;
      });
    }
  }
  return edits;
}

}  // namespace morph::shrinker
