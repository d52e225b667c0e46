#include "core/registry.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "core/ir/validator.h"
#include "glog/logging.h"
#include "google/protobuf/descriptor.h"
#include "proto/transformation.pb.h"

namespace morph {
namespace {

using google::protobuf::Descriptor;

std::vector<Plugin>& Plugins() {
  static absl::NoDestructor<std::vector<Plugin>> plugins;
  return *plugins;
}

const google::protobuf::FieldDescriptor& CaseFor(const Descriptor& message) {
  const Descriptor* oneof = proto::Transformation::descriptor();
  for (int i = 0; i < oneof->field_count(); ++i) {
    if (oneof->field(i)->message_type() == &message) return *oneof->field(i);
  }
  CHECK_NE(message.file()->package(), oneof->file()->package())
      << message.name() << " needs a line in the Transformation oneof, or a package of its own";
  return *oneof->FindFieldByNumber(proto::Transformation::kExternalFieldNumber);
}

struct Table {
  Table() {
    for (const Plugin& plugin : Plugins()) kinds.emplace_back(CaseFor(*plugin.message()), plugin);
    std::ranges::sort(kinds, {},
                      [](const Kind& kind) { return std::pair(kind.number(), kind.name()); });
    for (const Kind& kind : kinds) {
      CHECK(by_message.emplace(&kind.message(), &kind).second)
          << kind.name() << " is registered twice";
    }
  }

  std::vector<Kind> kinds;
  absl::flat_hash_map<const Descriptor*, const Kind*> by_message;
};

const Table& TheTable() {
  static const absl::NoDestructor<Table> table;
  return *table;
}

// The validator sees only words. A step with raw instructions also says which of them are ids, and
// every analysis would be misled if it were wrong.
bool ReadsBackTheSame(const Module& module, absl::Span<const uint32_t> words, uint32_t first_new) {
  const absl::StatusOr<Module> parsed = Module::Parse(words);
  if (!parsed.ok()) return false;
  Inst twin = *parsed->instructions().begin();
  for (Inst inst : module.instructions()) {
    if (inst.id() != twin.id() || inst.type_id() != twin.type_id()) return false;
    for (uint32_t i = 0; inst.index() >= first_new && i < inst.word_count(); ++i) {
      if (inst.IsIdWord(i) != twin.IsIdWord(i)) return false;
    }
    twin = twin.next();
  }
  return true;
}

}  // namespace

void RegisterPlugin(Plugin plugin) { Plugins().push_back(std::move(plugin)); }

Kind::Kind(const google::protobuf::FieldDescriptor& field, Plugin plugin)
    : field_(&field),
      message_(plugin.message()),
      plugin_(std::move(plugin)),
      fresh_ids_(*message_) {}

absl::Span<const Kind> Kind::All() { return TheTable().kinds; }

const Kind* Kind::Of(const Step& step) {
  const auto found = TheTable().by_message.find(step.GetDescriptor());
  return found == TheTable().by_message.end() ? nullptr : found->second;
}

Verdict Kind::Check(const Context& context, const Step& step) const {
  const Verdict fresh = CheckFresh(context.module(), fresh_ids_.In(step));
  return fresh.is_inapplicable() ? fresh : plugin_.check(context, step);
}

Verdict Kind::CheckFully(const Context& context, const Step& step) const {
  const Verdict verdict = Check(context, step);
  if (verdict.is_inapplicable() || verdict.unchecked_rule() == nullptr) return verdict;
  Context trial = context;
  plugin_.apply(trial, step);
  const std::vector<uint32_t> words = trial.module().Write();
  if (!Validate(words, context.target()).ok())
    return verdict.Require(false, verdict.unchecked_rule());
  return verdict.Require(ReadsBackTheSame(trial.module(), words, context.module().inst_bound()),
                         "an id is given as a literal, or a literal as an id");
}

void Kind::Apply(Context& context, const Step& step) const {
  plugin_.apply(context, step);
  context.FinishStep();
}

}  // namespace morph
