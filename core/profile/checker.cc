#include "core/profile/checker.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"
#include "core/semantics/opcode.h"
#include "proto/profile.pb.h"

namespace morph {
namespace {

using enum NameKind;
using List = google::protobuf::RepeatedPtrField<std::string>;

constexpr uint32_t kUnknownValue = ~uint32_t{0};

uint32_t ValueOf(NameKind kind, std::string_view text) {
  const auto found = std::ranges::find(NamesOf(kind), text, &Name::text);
  return found == NamesOf(kind).end() ? kUnknownValue : found->value;
}

std::string TextOf(NameKind kind, uint32_t value) {
  const auto found = std::ranges::find(NamesOf(kind), value, &Name::value);
  return found == NamesOf(kind).end() ? absl::StrCat(value) : std::string(found->text);
}

size_t BoundOf(NameKind kind) {
  return std::ranges::max(NamesOf(kind), {}, &Name::value).value + 1;
}

// What stands before a name in a message.
std::string_view PrefixOf(NameKind kind) {
  switch (kind) {
    case kCapability:
      return "the capability ";
    case kExecutionModel:
      return "the stage ";
    case kStorageClass:
      return "the storage class ";
    case kDecoration:
      return "the decoration ";
    case kBuiltIn:
      return "the built-in ";
    case kExecutionMode:
      return "the execution mode ";
    default:
      return "";
  }
}

// An operand that holds one of the grammar's names.
struct NamedOperand {
  Op opcode;
  NameKind kind;
  uint32_t position;
};

constexpr NamedOperand kNamedOperands[] = {
    {Op::OpCapability, kCapability, at::OpCapability::kCapability},
    {Op::OpEntryPoint, kExecutionModel, at::OpEntryPoint::kExecutionModel},
    {Op::OpExecutionMode, kExecutionMode, at::OpExecutionMode::kMode},
    {Op::OpExecutionModeId, kExecutionMode, at::OpExecutionModeId::kMode},
    {Op::OpTypePointer, kStorageClass, at::OpTypePointer::kStorageClass},
    {Op::OpTypeUntypedPointerKHR, kStorageClass, at::OpTypeUntypedPointerKHR::kStorageClass},
    {Op::OpDecorate, kDecoration, at::OpDecorate::kDecoration},
    {Op::OpDecorateId, kDecoration, at::OpDecorateId::kDecoration},
    {Op::OpDecorateString, kDecoration, at::OpDecorateString::kDecoration},
    {Op::OpMemberDecorate, kDecoration, at::OpMemberDecorate::kDecoration},
    {Op::OpMemberDecorateString, kDecoration, at::OpMemberDecorateString::kDecoration},
    {Op::OpSpecConstantOp, kOpcode, at::OpSpecConstantOp::kOpcode},
};

absl::Status UnknownName(std::string_view field, std::string_view text,
                         absl::Span<const NameKind> kinds) {
  std::string message = absl::StrCat(field, ": SPIR-V has no '", EscapeControls(text), "'");
  for (NameKind kind : kinds) {
    for (const Name& name : NamesOf(kind)) {
      if (absl::EqualsIgnoreCase(name.text, absl::StripAsciiWhitespace(text)) ||
          absl::EqualsIgnoreCase(name.text, absl::StrCat("Op", text))) {
        return absl::InvalidArgumentError(absl::StrCat(message, "; write '", name.text, "'"));
      }
    }
  }
  return absl::InvalidArgumentError(absl::StrCat(message, " of that kind"));
}

}  // namespace

// Turns a profile's names into rules.
class ProfileChecker::Reader {
 public:
  absl::StatusOr<Rules> Read(const proto::Profile& profile) && {
    rules_.name = profile.name().empty() ? "the profile" : "the profile " + profile.name();
    MORPH_RETURN_IF_ERROR(ReadVersion(profile.newest_version()));
    MORPH_RETURN_IF_ERROR(Allow("capabilities", profile.capabilities(), {kCapability}));
    MORPH_RETURN_IF_ERROR(Allow("extensions", profile.extensions(), {kExtension}));
    MORPH_RETURN_IF_ERROR(Allow("instructions", profile.instructions(), {kOpcode, kGlslFunction}));
    MORPH_RETURN_IF_ERROR(Allow("stages", profile.stages(), {kExecutionModel}));
    MORPH_RETURN_IF_ERROR(
        Refuse("refused_capabilities", profile.refused_capabilities(), {kCapability}));
    MORPH_RETURN_IF_ERROR(Refuse("refused_extensions", profile.refused_extensions(), {kExtension}));
    MORPH_RETURN_IF_ERROR(
        Refuse("refused_instructions", profile.refused_instructions(), {kOpcode, kGlslFunction}));
    MORPH_RETURN_IF_ERROR(
        Refuse("refused_storage_classes", profile.refused_storage_classes(), {kStorageClass}));
    MORPH_RETURN_IF_ERROR(
        Refuse("refused_decorations", profile.refused_decorations(), {kDecoration}));
    MORPH_RETURN_IF_ERROR(Refuse("refused_built_ins", profile.refused_built_ins(), {kBuiltIn}));
    MORPH_RETURN_IF_ERROR(
        Refuse("refused_execution_modes", profile.refused_execution_modes(), {kExecutionMode}));
    MORPH_RETURN_IF_ERROR(RefuseConstructs("refused_constructs", profile.refused_constructs()));
    RefuseWhatImpliesRefused(profile.refused_capabilities());
    return std::move(rules_);
  }

  absl::StatusOr<Rules> ReadRare(const proto::Profile& profile) && {
    MORPH_RETURN_IF_ERROR(RefuseConstructs("rare_constructs", profile.rare_constructs()));
    return std::move(rules_);
  }

 private:
  absl::Status ReadVersion(std::string_view text) {
    if (text.empty()) return absl::OkStatus();
    if (text.size() != 3 || !text.starts_with("1.") || text[2] < '0' || text[2] > '6') {
      return absl::InvalidArgumentError(absl::StrCat("newest_version: '", EscapeControls(text),
                                                     "' is not a version from 1.0 to 1.6"));
    }
    rules_.newest_version = Version(1, text[2] - '0');
    return absl::OkStatus();
  }

  static absl::StatusOr<std::pair<NameKind, uint32_t>> Find(std::string_view field,
                                                            std::string_view text,
                                                            absl::Span<const NameKind> kinds) {
    for (NameKind kind : kinds) {
      const uint32_t value = ValueOf(kind, text);
      if (value != kUnknownValue) return std::pair(kind, value);
    }
    return UnknownName(field, text, kinds);
  }

  void RefuseAllUnlessListed(NameKind kind) {
    if (!rules_[kind].others) rules_[kind] = {std::vector<bool>(BoundOf(kind), true), true};
  }

  void AllowOne(NameKind kind, uint32_t value) {
    RefuseAllUnlessListed(kind);
    rules_[kind].listed[value] = false;
    if (kind == kGlslFunction) AllowOne(kOpcode, static_cast<uint32_t>(Op::OpExtInst));
    // No other brings what it implies: a device may have DotProductInput4x8Bit and lack Int8.
    if (kind == kCapability && value == static_cast<uint32_t>(spv::Capability::Shader)) {
      AllowOne(kind, static_cast<uint32_t>(spv::Capability::Matrix));
    }
  }

  absl::Status Allow(std::string_view field, const List& list, absl::Span<const NameKind> kinds) {
    if (!list.empty()) RefuseAllUnlessListed(kinds.front());
    for (const std::string& text : list) {
      if (text == "none") continue;
      MORPH_ASSIGN_OR_RETURN(const auto found, Find(field, text, kinds));
      AllowOne(found.first, found.second);
    }
    return absl::OkStatus();
  }

  absl::Status Refuse(std::string_view field, const List& list, absl::Span<const NameKind> kinds) {
    for (const std::string& text : list) {
      MORPH_ASSIGN_OR_RETURN(const auto found, Find(field, text, kinds));
      std::vector<bool>& listed = rules_[found.first].listed;
      listed.resize(BoundOf(found.first));
      listed[found.second] = true;
    }
    return absl::OkStatus();
  }

  absl::Status RefuseConstructs(std::string_view field, const List& list) {
    for (const std::string& name : list) {
      const auto found = std::ranges::find(Construct::All(), name, &Construct::name);
      if (found == Construct::All().end()) {
        return absl::InvalidArgumentError(absl::StrCat(
            field, ": '", EscapeControls(name), "' is not one of ",
            absl::StrJoin(Construct::All(), ", ",
                          [](std::string* out, const Construct& one) { out->append(one.name); })));
      }
      rules_.constructs.push_back(&*found);
    }
    return absl::OkStatus();
  }

  bool ImpliesRefused(spv::Capability capability) const {
    return rules_[kCapability].Has(static_cast<uint32_t>(capability)) ||
           std::ranges::any_of(ImpliedBy(capability),
                               [&](spv::Capability implied) { return ImpliesRefused(implied); });
  }

  // Declaring Int64Atomics declares Int64 too.
  void RefuseWhatImpliesRefused(const List& refused) {
    if (refused.empty()) return;
    for (const Name& name : NamesOf(kCapability)) {
      rules_[kCapability].listed[name.value] =
          ImpliesRefused(static_cast<spv::Capability>(name.value));
    }
  }

  Rules rules_;
};

absl::StatusOr<ProfileChecker> ProfileChecker::Create(absl::Span<const proto::Profile> profiles) {
  ProfileChecker checker, without_rare;
  bool has_rare = false;
  for (const proto::Profile& profile : profiles) {
    MORPH_ASSIGN_OR_RETURN(Rules rules, Reader().Read(profile));
    MORPH_ASSIGN_OR_RETURN(const Rules rare, Reader().ReadRare(profile));
    has_rare |= !rare.constructs.empty();
    checker.AddRules(rules);
    rules.constructs.insert(rules.constructs.end(), rare.constructs.begin(), rare.constructs.end());
    without_rare.AddRules(std::move(rules));
  }
  if (has_rare) checker.without_rare_ = std::make_shared<ProfileChecker>(std::move(without_rare));
  return checker;
}

void ProfileChecker::Add(const ProfileChecker& other) {
  for (const Rules& rules : other.rules_) AddRules(rules);
}

const ProfileChecker& ProfileChecker::ForSeed(uint64_t seed) const {
  // Fibonacci hashing, so that every source and every shard gets its share of rare tests.
  const bool is_rare = seed * 0x9E3779B97F4A7C15 >> 59 == 31;
  return is_rare || without_rare_ == nullptr ? *this : *without_rare_;
}

ProfileChecker::Checks& ProfileChecker::ChecksFor(Op opcode) {
  uint16_t& index = index_[static_cast<size_t>(opcode)];
  if (index == 0) {
    index = checks_.size();
    checks_.emplace_back();
  }
  return checks_[index];
}

void ProfileChecker::AddRules(Rules rules) {
  const auto is_limited = [&](NameKind kind) { return !rules[kind].listed.empty(); };
  const auto note = [&](Op opcode) { ChecksFor(opcode).has_names = true; };
  index_.resize(BoundOf(kOpcode));
  for (uint32_t opcode = 0; opcode < index_.size(); ++opcode) {
    if (rules[kOpcode].Has(opcode)) note(static_cast<Op>(opcode));
  }
  for (const NamedOperand& operand : kNamedOperands) {
    if (is_limited(operand.kind) || (operand.kind == kDecoration && is_limited(kBuiltIn))) {
      note(operand.opcode);
    }
  }
  if (is_limited(kExtension)) note(Op::OpExtension);
  if (is_limited(kGlslFunction)) note(Op::OpExtInst);
  for (const Construct* construct : rules.constructs) {
    for (Op opcode : construct->opcodes) ChecksFor(opcode).constructs.push_back(construct);
  }
  limits_code_ |= !rules.constructs.empty() ||
                  std::ranges::any_of(std::array{kOpcode, kGlslFunction, kStorageClass, kDecoration,
                                                 kBuiltIn, kExecutionMode},
                                      is_limited);
  rules_.push_back(std::move(rules));
}

bool ProfileChecker::RefusesName(const Rules& rules, Inst inst, std::string* what) {
  const auto refuses = [&](NameKind kind, uint32_t value) {
    if (!rules[kind].Has(value)) return false;
    if (what != nullptr) *what = absl::StrCat(PrefixOf(kind), TextOf(kind, value));
    return true;
  };
  if (refuses(kOpcode, static_cast<uint32_t>(inst.opcode()))) return true;
  if (inst.Is(Op::OpExtension)) {
    const std::string name = inst.StringAt(at::OpExtension::kName);
    if (what != nullptr) *what = EscapeControls(name);
    if (rules[kExtension].Has(ValueOf(kExtension, name))) return true;
  }
  // Finding out which set it is from takes longer than this first test.
  if (inst.Is(Op::OpExtInst) && rules[kGlslFunction].Has(inst.word(at::OpExtInst::kInstruction))) {
    const GLSLstd450 function = semantics::Opcode::Of(inst).function;
    if (function != GLSLstd450Bad && refuses(kGlslFunction, function)) return true;
  }
  for (const NamedOperand& operand : kNamedOperands) {
    if (!inst.Is(operand.opcode)) continue;
    const uint32_t value = inst.word(operand.position);
    if (refuses(operand.kind, value)) return true;
    const bool is_built_in =
        operand.kind == kDecoration && value == static_cast<uint32_t>(spv::Decoration::BuiltIn);
    if (is_built_in && refuses(kBuiltIn, inst.word(operand.position + 1))) return true;
  }
  return false;
}

bool ProfileChecker::Refuses(Inst inst) const {
  const auto refuses_name = [&](const Rules& rules) { return RefusesName(rules, inst, nullptr); };
  const auto opcode = static_cast<size_t>(inst.opcode());
  if (opcode >= index_.size()) return std::ranges::any_of(rules_, refuses_name);
  if (index_[opcode] == 0) return false;
  const Checks& checks = checks_[index_[opcode]];
  return (checks.has_names && std::ranges::any_of(rules_, refuses_name)) ||
         std::ranges::any_of(checks.constructs,
                             [&](const Construct* construct) { return construct->shows_in(inst); });
}

std::string ProfileChecker::WhyOutside(const Module& module) const {
  for (const Rules& rules : rules_) {
    if (module.version() > rules.newest_version) {
      return absl::StrCat(rules.name, " refuses SPIR-V ", module.version() >> 16, ".",
                          module.version() >> 8 & 0xFF);
    }
    std::string what;
    for (Inst inst : module.instructions()) {
      if (!Refuses(inst)) continue;
      if (RefusesName(rules, inst, &what)) return absl::StrCat(rules.name, " refuses ", what);
      for (const Construct* construct : rules.constructs) {
        if (std::ranges::count(construct->opcodes, inst.opcode()) != 0 &&
            construct->shows_in(inst)) {
          return absl::StrCat(rules.name, " refuses ", construct->name);
        }
      }
    }
  }
  return "";
}

absl::StatusOr<std::string> WhyOutside(absl::Span<const proto::Profile> profiles,
                                       absl::Span<const uint32_t> words) {
  if (profiles.empty()) return "";
  MORPH_ASSIGN_OR_RETURN(const ProfileChecker checker, ProfileChecker::Create(profiles));
  const absl::StatusOr<Module> module = Module::Parse(words);
  return module.ok() ? checker.WhyOutside(*module) : "";
}

uint32_t ProfileChecker::CountOutside(const Module& module) const {
  uint32_t count = 0;
  // In the order of the table, which is several times quicker than that of the module.
  for (uint32_t index = 1; index < module.inst_bound(); ++index) {
    const Inst inst(module, index);
    // The row of a removed instruction reads as OpNop.
    count += !inst.Is(Op::OpNop) && Refuses(inst);
  }
  return count;
}

bool ProfileChecker::AllowsVersion(uint32_t version) const {
  return std::ranges::all_of(rules_,
                             [&](const Rules& rules) { return version <= rules.newest_version; });
}

bool ProfileChecker::Allows(spv::Capability capability) const {
  return std::ranges::none_of(rules_, [&](const Rules& rules) {
    return rules[kCapability].Has(static_cast<uint32_t>(capability));
  });
}

bool ProfileChecker::Allows(spv::ExecutionModel stage) const {
  return std::ranges::none_of(rules_, [&](const Rules& rules) {
    return rules[kExecutionModel].Has(static_cast<uint32_t>(stage));
  });
}

}  // namespace morph
