#include "campaign/triage.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "campaign/duplicates.h"
#include "campaign/folder.h"
#include "campaign/narrowing.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/engine/shrinker/shrinker.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

using Words = absl::Span<const uint32_t>;

int InstructionCount(const Module& module) {
  int count = 0;
  for ([[maybe_unused]] Inst inst : module.instructions()) ++count;
  return count;
}

// Each stage may settle the matter, and the rest are then left out.
class Inquiry {
 public:
  Inquiry(Suspect suspect, proto::Summary& summary)
      : suspect_(std::move(suspect)),
        judge_(suspect_.judge),
        symptom_(suspect_.symptom),
        subject_(judge_.subject),
        summary_(summary),
        words_(subject_.words()) {}

  absl::StatusOr<std::optional<Dossier>> Run() {
    for (auto stage : {&Inquiry::Recognise, &Inquiry::Repeat, &Inquiry::FindFirstBadPass,
                       &Inquiry::ClearOriginal, &Inquiry::Recognise, &Inquiry::DropKnownKinds,
                       &Inquiry::ShrinkAll, &Inquiry::Recognise, &Inquiry::File}) {
      if (!is_settled_ && error_.ok()) (this->*stage)();
    }
    MORPH_RETURN_IF_ERROR(error_);
    return std::move(dossier_);
  }

 private:
  bool IsOfVariant() const { return symptom_.standing != proto::ORIGINAL_FAILS; }
  bool IsWorthShrinking() const { return IsOfVariant() && symptom_.standing != proto::UNCONFIRMED; }

  Examination Examine(Words words, const Flags& flags, bool to_confirm = false) {
    Judge judge = judge_;
    judge.flags = flags;
    if (to_confirm) judge.limits = LimitsToConfirm(symptom_.verdict, judge.limits);
    absl::StatusOr<Examination> examination = judge.Examine(words);
    error_.Update(examination.status());
    if (!examination.ok()) return {};
    if (examination->symptom && !IsOfVariant()) examination->symptom->standing = symptom_.standing;
    return *std::move(examination);
  }
  bool Shows(const Examination& examination) const {
    return examination.symptom && examination.symptom->IsLike(symptom_);
  }
  bool Shows(Words words) { return Shows(Examine(words, judge_.flags)); }

  // Empty while it is not known.
  std::string Signature() const {
    if (symptom_.has_signature()) return symptom_.gist.signature;
    if (!remains_.kinds.empty()) return absl::StrJoin(remains_.kinds, " ");
    return IsWorthShrinking() && !shrunk_ ? "" : subject_.name();
  }

  // As much as is known so far of what tells it from other findings.
  proto::Finding Sketch() const {
    proto::Finding finding;
    finding.set_standing(symptom_.standing);
    finding.set_verdict(symptom_.verdict);
    finding.set_signature(Signature());
    *finding.mutable_target() = suspect_.target;
    finding.add_modules(subject_.name());
    finding.set_occurrences(1);
    finding.mutable_kinds()->Add(remains_.kinds.begin(), remains_.kinds.end());
    if (!remains_.kinds.empty()) {
      finding.mutable_opcodes()->Add(remains_.opcodes.begin(), remains_.opcodes.end());
    }
    return finding;
  }

  void CountAs(proto::Finding& finding) {
    CountDuplicate(Sketch(), finding);
    is_settled_ = true;
  }

  void Recognise() {
    if (proto::Finding* earlier = FindDuplicated(Sketch(), summary_)) CountAs(*earlier);
  }

  // Leaves it unconfirmed unless it happens again.
  void Confirm(std::string_view doubt) {
    Examination examination = Examine(words_, judge_.flags, /*to_confirm=*/true);
    if (Shows(examination)) {
      symptom_ = *examination.symptom;
    } else if (IsOfVariant()) {
      symptom_.standing = proto::UNCONFIRMED;
      absl::StrAppend(&symptom_.details, "\n", doubt);
    }
    response_ = std::move(examination.response);
  }

  void Repeat() {
    if (IsOfVariant()) {
      variant_ = suspect_.make_variant();
      words_ = variant_->words;
      sequence_ = ToSequence(variant_->steps);
      passes_ = variant_->passes;
    }
    Confirm("It did not happen again.");
    // One that finishes when given longer is merely slow.
    is_settled_ = symptom_.verdict == proto::HANG && !response_.failure;
  }

  // A pass that is given invalid code by an earlier one is not to blame for what it then does.
  void FindFirstBadPass() {
    const Flags spelled = judge_.compiler.Spelled(judge_.flags);
    if (spelled.size() < 2 || !IsWorthShrinking() || symptom_.standing == proto::OUR_FAULT) return;
    if (spelled != judge_.flags && !Shows(Examine(words_, spelled))) return;
    judge_.flags = ShortestPrefix(spelled, [&](const Flags& flags) {
      const std::optional<Symptom> earlier = Examine(words_, flags).symptom;
      if (!earlier || earlier->standing != proto::CONFIRMED) return false;
      symptom_ = *earlier;
      return true;
    });
  }

  // The flags may be new to the original, or the target may have broken meanwhile.
  void ClearOriginal() {
    if (!IsWorthShrinking()) return;
    Examination examination = Examine(subject_.words(), judge_.flags);
    if (!examination.symptom) return;
    symptom_ = *examination.symptom;
    symptom_.standing = proto::ORIGINAL_FAILS;
    response_ = std::move(examination.response);
    words_ = subject_.words();
    variant_.reset();
  }

  // If the symptom goes with the kinds of step that a known finding needs, it is that one. If it
  // stays, they are left out, so that shrinking cannot arrive at that finding again.
  void DropKnownKinds() {
    if (!IsWorthShrinking() || symptom_.has_signature()) return;
    for (proto::Finding* peer : PeersOf(Sketch(), summary_)) {
      proto::TransformationSequence rest;
      *rest.mutable_provenance() = sequence_.provenance();
      std::vector<const Pass*> passes;
      for (int i = 0; i < sequence_.transformation_size(); ++i) {
        if (std::ranges::count(peer->kinds(), KindName(sequence_.transformation(i)))) continue;
        *rest.add_transformation() = sequence_.transformation(i);
        passes.push_back(passes_[i]);
      }
      if (passes.size() == passes_.size()) continue;
      Context context = subject_.NewContext();
      error_.Update(Replay(context, rest, {.skip_unproven = true}).status());
      if (!Shows(context.module().Write())) return CountAs(*peer);
      sequence_ = std::move(rest);
      passes_ = std::move(passes);
    }
  }

  void NarrowFlags() {
    judge_.flags = FewestFlags(judge_.flags, [&](const Flags& flags) {
      // Other passes may break the original, which would be another finding.
      return !suspect_.should_stop() && Shows(Examine(words_, flags)) &&
             !(IsOfVariant() && Examine(subject_.words(), flags).symptom);
    });
  }

  void ShrinkAll() {
    constexpr uint32_t kMostCalls = 600;
    if (!IsOfVariant()) {
      const Flags spelled = judge_.compiler.Spelled(judge_.flags);
      if (spelled != judge_.flags && Shows(Examine(words_, spelled))) judge_.flags = spelled;
      return NarrowFlags();
    }
    if (!IsWorthShrinking()) return;
    NarrowFlags();
    const auto test = [&](Words words) -> absl::StatusOr<bool> {
      const bool shows = Shows(words);
      return error_.ok() ? absl::StatusOr<bool>(shows) : error_;
    };
    absl::StatusOr<Shrunk> shrunk = Shrink(subject_.NewContext(), sequence_, test,
                                           {.max_calls = kMostCalls,
                                            .skip_unproven = true,
                                            .trusts_ends = true,
                                            .should_stop = suspect_.should_stop});
    error_.Update(shrunk.status());
    if (!error_.ok()) return;
    shrunk_ = *std::move(shrunk);
    words_ = shrunk_->words;
    NarrowFlags();
    Confirm("It did not happen again after shrinking.");
    // Hundreds of steps would be akin to any later finding.
    if (!IsWorthShrinking() || absl::IsCancelled(shrunk_->interruption)) return;
    remains_ = RemainsOf(Module::Parse(subject_.words()).value(), Module::Parse(words_).value(),
                         ToSequence(shrunk_->steps));
  }

  void DescribeSteps(proto::Finding& finding) const {
    finding.set_seed(variant_->seed);
    finding.set_steps_before_shrinking(variant_->steps.size());
    finding.set_steps(shrunk_ ? shrunk_->steps.size() : variant_->steps.size());
    if (const absl::StatusOr<Module> variant = Module::Parse(words_); variant.ok()) {
      finding.set_added_instructions(InstructionCount(*variant) -
                                     InstructionCount(Module::Parse(subject_.words()).value()));
    }
    if (remains_.kinds.empty()) return;
    finding.set_is_shrunk(shrunk_->interruption.ok());
    for (uint32_t origin : shrunk_->origins) {
      const std::string_view pass = passes_[origin]->name;
      if (std::ranges::count(finding.passes(), pass) == 0) finding.add_passes(pass);
    }
  }

  void File() {
    proto::Finding& finding = *ListFor(symptom_.standing, summary_).Add() = Sketch();
    const std::string verdict = absl::AsciiStrToLower(proto::Failure_Name(symptom_.verdict));
    finding.set_id(absl::StrFormat("%s-%08x", absl::StrReplaceAll(verdict, {{"_", "-"}}),
                                   static_cast<uint32_t>(absl::ComputeCrc32c(absl::StrCat(
                                       suspect_.target.name(), symptom_.standing, Signature())))));
    finding.set_format_version(kCampaignFormatVersion);
    finding.set_message(symptom_.gist.message);
    finding.set_variant_number(suspect_.variant_number);
    finding.mutable_flags()->Add(judge_.flags.begin(), judge_.flags.end());
    *finding.mutable_limits() = summary_.limits();
    finding.set_mutate(judge_.mutate);
    Evidence evidence = {judge_, words_, symptom_.details, response_};
    if (variant_) {
      DescribeSteps(finding);
      evidence.steps = shrunk_ ? shrunk_->steps : variant_->steps;
      evidence.first_overflow_id = shrunk_ ? shrunk_->first_overflow_id : 0;
    }
    dossier_ = MakeDossier(finding, evidence);
  }

  Suspect suspect_;
  Judge& judge_;
  Symptom& symptom_;
  const Subject& subject_;
  proto::Summary& summary_;

  // The smallest module so far that shows the symptom, and the compiler's response to it.
  std::vector<uint32_t> words_;
  Response response_;
  std::optional<Variant> variant_;
  // The steps to shrink, and the pass that took each.
  proto::TransformationSequence sequence_;
  std::vector<const Pass*> passes_;
  std::optional<Shrunk> shrunk_;
  Remains remains_;

  bool is_settled_ = false;
  absl::Status error_;
  std::optional<Dossier> dossier_;
};

}  // namespace

Limits LimitsToConfirm(proto::Failure verdict, Limits limits) {
  if (verdict == proto::HANG) limits.time *= 3;
  return limits;
}

absl::StatusOr<std::optional<Dossier>> Triage(Suspect suspect, proto::Summary& summary) {
  return Inquiry(std::move(suspect), summary).Run();
}

}  // namespace morph::campaign
