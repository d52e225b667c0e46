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

struct Table {
  Table() {
    const Descriptor* oneof = proto::Transformation::descriptor();
    for (const Plugin& plugin : Plugins()) {
      int i = 0;
      while (i < oneof->field_count() && oneof->field(i)->message_type() != plugin.message()) ++i;
      CHECK_LT(i, oneof->field_count())
          << plugin.message()->name() << " has no line in the Transformation oneof";
      kinds.emplace_back(*oneof->field(i), plugin);
    }
    std::ranges::sort(kinds, {}, &Kind::number);
    for (const Kind& kind : kinds) {
      const Descriptor* message = oneof->FindFieldByNumber(kind.number())->message_type();
      CHECK(by_message.emplace(message, &kind).second) << kind.name() << " is registered twice";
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
    : field_(&field), plugin_(std::move(plugin)), fresh_ids_(*field.message_type()) {}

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
  if (verdict.is_inapplicable() || verdict.doubt() == nullptr) return verdict;
  Context trial = context;
  plugin_.apply(trial, step);
  const std::vector<uint32_t> words = trial.module().Write();
  if (!Validate(words, context.target()).ok()) return verdict.Require(false, verdict.doubt());
  return verdict.Require(ReadsBackTheSame(trial.module(), words, context.module().inst_bound()),
                         "an id is given as a literal, or a literal as an id");
}

void Kind::Apply(Context& context, const Step& step) const {
  plugin_.apply(context, step);
  context.FinishStep();
}

}  // namespace morph
