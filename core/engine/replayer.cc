#include "core/engine/replayer.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/fresh_ids.h"
#include "core/registry.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/unknown_field_set.h"

namespace morph {
namespace {

using google::protobuf::FieldDescriptor;

const FieldDescriptor* FieldOf(const proto::Transformation& transformation) {
  return proto::Transformation::descriptor()->FindFieldByNumber(
      transformation.transformation_case());
}

std::string_view NameOfMessage(const google::protobuf::Any& external) {
  const std::string_view url = external.type_url();
  return url.substr(url.rfind('/') + 1);
}

const Kind* KindOf(const google::protobuf::Any& external) {
  const auto found = std::ranges::find(Kind::All(), NameOfMessage(external), &Kind::name);
  return found != Kind::All().end() && found->is_external() ? &*found : nullptr;
}

std::string WhyUnknown(const proto::Transformation& transformation) {
  if (transformation.has_external()) {
    return absl::StrCat(
        "is ", NameOfMessage(transformation.external()),
        KindOf(transformation.external()) != nullptr
            ? ", but it is damaged"
            : ", a kind from another workspace that is not linked into this program");
  }
  if (const FieldDescriptor* field = FieldOf(transformation)) {
    return absl::StrCat("is ", field->name(), ", which this version cannot apply");
  }
  if (transformation.unknown_fields().empty()) return "is empty";
  return absl::StrCat("is of kind number ", transformation.unknown_fields().field(0).number(),
                      ", which this version does not know");
}

// Above every fresh id in the file, so that cutting the range does not change them.
Id FirstOverflowId(const Module& module, const proto::TransformationSequence& sequence) {
  Id first =
      std::max(module.id_bound(), std::min(sequence.provenance().first_overflow_id(), kMaxIdBound));
  absl::flat_hash_map<const google::protobuf::Descriptor*, FreshIdFields> fields;
  for (const proto::Transformation& transformation : sequence.transformation()) {
    const std::shared_ptr<const Step> step = Unwrap(transformation);
    if (step == nullptr) continue;
    const auto* message = step->GetDescriptor();
    for (Id id : fields.try_emplace(message, *message).first->second.In(*step)) {
      if (id < kMaxIdBound) first = std::max(first, id + 1);
    }
  }
  return first;
}

}  // namespace

std::shared_ptr<const Step> Unwrap(const proto::Transformation& transformation) {
  if (transformation.has_external()) {
    const Kind* kind = KindOf(transformation.external());
    if (kind == nullptr) return nullptr;
    std::shared_ptr<Step> step(google::protobuf::MessageFactory::generated_factory()
                                   ->GetPrototype(&kind->message())
                                   ->New());
    return step->ParseFromString(transformation.external().value()) ? step : nullptr;
  }
  const FieldDescriptor* field = FieldOf(transformation);
  if (field == nullptr) return nullptr;
  return {std::shared_ptr<void>(),
          &transformation.GetReflection()->GetMessage(transformation, field)};
}

absl::StatusOr<Replayed> Replay(Context& context, const proto::TransformationSequence& sequence,
                                const ReplayOptions& options) {
  const int64_t size = sequence.transformation_size();
  const int count = static_cast<int>(
      std::clamp<int64_t>(options.range > 0 ? options.range : size + options.range, 0, size));
  for (int i = 0; i < count; ++i) {
    const std::shared_ptr<const Step> step = Unwrap(sequence.transformation(i));
    if (step == nullptr || Kind::Of(*step) == nullptr) {
      return absl::UnimplementedError(
          absl::StrCat("step ", i + 1, " ", WhyUnknown(sequence.transformation(i))));
    }
  }

  Replayed result = {Recording(options.checks), {}, FirstOverflowId(context.module(), sequence)};
  context.StartOverflowIdsAt(result.first_overflow_id);
  for (int i = 0; i < count && result.applied.fault().ok(); ++i) {
    const std::shared_ptr<const Step> step = Unwrap(sequence.transformation(i));
    const Kind& kind = *Kind::Of(*step);
    const Verdict verdict = kind.CheckFully(context, *step);
    const bool is_proven = verdict.level() == Verdict::Level::kApplicable;
    const bool is_allowed = verdict.is_mutation() && sequence.provenance().allows_mutations();
    const bool applies =
        is_proven || is_allowed || !(verdict.is_inapplicable() || options.skip_unproven);
    if (applies) result.applied.Apply(context, kind, *step, verdict, i + 1);
    if (!is_proven)
      result.notes.push_back({static_cast<uint32_t>(i + 1), kind.name(), verdict, applies});
  }
  context.StartOverflowIdsAt(0);
  return result;
}

absl::Status CheckSomeApplied(const Replayed& replayed) {
  if (replayed.applied.size() != 0 || replayed.notes.empty()) return absl::OkStatus();
  const StepNote& first = replayed.notes.front();
  return absl::FailedPreconditionError(absl::StrCat(
      "no step could be applied, of ", replayed.notes.size(),
      " tried; check that the input is the module that they were made from. Step 1 (", first.kind,
      ") is ",
      first.verdict.is_inapplicable() ? "inapplicable: " : "unproven: ", first.verdict.reason()));
}

}  // namespace morph
