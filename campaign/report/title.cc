#include "campaign/report/title.h"

#include <algorithm>
#include <functional>
#include <regex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "campaign/report/disassembly.h"
#include "campaign/report/words.h"
#include "core/semantics/opcode.h"
#include "spirv-tools/libspirv.h"

namespace morph::campaign {
namespace {

constexpr size_t kMostNamed = 4;

// One of Finding::operations, and the instructions that it stands for.
struct Operation {
  std::string name;
  std::vector<Inst> instructions = {};
};

std::string OpcodeName(Op opcode) {
  return absl::StrCat("Op", spvOpcodeString(static_cast<uint32_t>(opcode)));
}

// As a key has it, but for the widths.
std::string KeyNameOf(Inst inst) {
  std::string name = OpcodeName(inst.opcode());
  if (inst.Is(Op::OpExtInst)) return absl::StrCat(name, inst.word(at::OpExtInst::kInstruction));
  if (!inst.Is(Op::OpSpecConstantOp)) return name;
  return name + OpcodeName(semantics::Opcode::Of(inst).core).substr(2);
}

// In its result or in an operand.
bool HasWidth(Inst inst, std::string_view width) {
  const auto has_it = [&](Inst value) {
    return absl::StrCat(value.type().scalar().width()) == width;
  };
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (has_it(inst.operand(i))) return true;
  }
  return has_it(inst);
}

// "OpExtInst42.8" becomes "8-bit SMax".
Operation OperationOf(std::string_view key_name, const Disassembly& code) {
  const std::vector<std::string_view> parts = absl::StrSplit(key_name, '.');
  Operation operation = {std::string(parts[0])};
  for (Inst inst : code.module().instructions()) {
    if (KeyNameOf(inst) == parts[0] && (parts.size() == 1 || HasWidth(inst, parts.back())))
      operation.instructions.push_back(inst);
  }
  const Inst first =
      operation.instructions.empty() ? code.module().none() : operation.instructions[0];
  if (first.Is(Op::OpExtInst)) {
    // %result = OpExtInst %type %set NAME
    constexpr size_t kName = 5;
    const std::vector<std::string_view> words =
        absl::StrSplit(code.LineOf(first), ' ', absl::SkipEmpty());
    operation.name = words[kName];
  }
  absl::StrReplaceAll({{"OpSpecConstantOp", "OpSpecConstantOp "}}, &operation.name);
  absl::StripTrailingAsciiWhitespace(&operation.name);
  if (parts.size() > 1) operation.name = absl::StrCat(parts.back(), "-bit ", operation.name);
  return operation;
}

bool Takes(const Operation& user, const Operation& operand) {
  return std::ranges::any_of(operand.instructions, [&](Inst value) {
    for (Use use : value.uses()) {
      if (std::ranges::count(user.instructions, use.user()) != 0) return true;
    }
    return false;
  });
}

// Those of the finding, unless they say nothing and the module computes little.
std::set<std::string> OperationsToName(const proto::Finding& finding, const Module& module) {
  std::set<std::string> names(finding.operations().begin(), finding.operations().end()), computed;
  for (Inst inst : module.instructions()) {
    if (inst.block() && inst.IsValue() && !inst.type().is_pointer() && !inst.Is(Op::OpLoad))
      computed.insert(KeyNameOf(inst));
  }
  const bool say_nothing = names.size() == names.count("OpStore");
  return say_nothing && !computed.empty() && computed.size() < kMostNamed ? computed : names;
}

// Such as "OpSNegate of OpSDiv", or "OpDot and OpPhi".
std::string DescribeOperations(const proto::Finding& finding, const Words& words) {
  const absl::StatusOr<Disassembly> code = Disassembly::Of(words);
  if (!code.ok()) return absl::StrJoin(finding.operations(), ", ");
  const std::set<std::string> names = OperationsToName(finding, code->module());
  if (names.empty()) return "";
  std::vector<Operation> operations;
  for (const std::string& name : names) {
    if (operations.size() < kMostNamed) operations.push_back(OperationOf(name, *code));
  }
  const auto join = [&](size_t count, std::string_view separator) {
    return absl::StrJoin(absl::MakeSpan(operations).first(count), separator,
                         [](std::string* text, const Operation& one) { *text += one.name; });
  };
  if (names.size() > kMostNamed) return join(kMostNamed, ", ") + " and others";
  std::ranges::sort(operations, {}, &Operation::name);
  do {
    const auto gap = std::ranges::adjacent_find(operations, std::not_fn(Takes));
    if (gap == operations.end()) return join(operations.size(), " of ");
  } while (std::ranges::next_permutation(operations, {}, &Operation::name).found);
  return absl::StrCat(join(operations.size() - 1, ", "), " and ", operations.back().name);
}

// Of "died of signal 11 (...) in A, called from B", the first frame that has a name. Empty if none.
std::string_view NamedFrame(std::string_view message) {
  constexpr std::string_view kStart = ") in ";
  const size_t start = message.find(kStart);
  if (start == std::string_view::npos ||
      !absl::StrContains(message.substr(0, start), "died of signal"))
    return "";
  for (std::string_view frame :
       absl::StrSplit(message.substr(start + kStart.size()), ", called from ")) {
    if (!absl::StrContains(frame, "+0x")) return frame;
  }
  return "";
}

std::string DescribeFault(const proto::Finding& finding, const Evidence& reduced) {
  const std::string verdict = absl::AsciiStrToLower(NameOf(finding.verdict()));
  // An address differs from run to run, and a title should not.
  static const std::regex kAddress("0x[0-9a-f]{9,16}");
  std::string message = std::regex_replace(finding.message(), kAddress, "0x...");
  if (finding.standing() == proto::UNCONFIRMED)
    return absl::StrCat("unconfirmed ", verdict, ": ", message);
  if (finding.standing() == proto::OUR_FAULT) return message;
  // The finding's message has the ids of the module before it was reduced.
  if (finding.verdict() == proto::INVALID_OUTPUT)
    return absl::StrCat(verdict, ": ", reduced.symptom.cause);
  const std::string operations = DescribeOperations(finding, reduced.test.words);
  const auto after = [&](std::string_view word) {
    return operations.empty() ? "" : absl::StrCat(" ", word, " ", operations);
  };
  if (finding.verdict() == proto::WRONG_RESULT) {
    const Outcome::Kind kind = reduced.judgement.actual.kind;
    return absl::StrCat(kind == Outcome::Kind::kUndefinedBehaviour ? "emits undefined behaviour"
                        : kind == Outcome::Kind::kOutOfSteps       ? "emits code that does not end"
                                                                   : verdict,
                        after("for"));
  }
  if (finding.verdict() == proto::HANG) {
    return (absl::StrContains(message, "memory") ? "runs out of memory" : "hang") + after("on");
  }
  // What the target printed follows how it ended, and says more than that.
  const size_t colon = message.find(": ");
  if (colon != std::string::npos) return verdict + message.substr(colon);
  if (const std::string_view frame = NamedFrame(message); !frame.empty()) {
    return absl::StrCat(verdict, " in ", frame);
  }
  return verdict + (operations.empty() ? ": " + message
                                       : after(finding.verdict() == proto::CRASH ? "on" : "of"));
}

}  // namespace

std::string ComposeTitle(const proto::Finding& finding, const Evidence& reduced) {
  constexpr size_t kLongestTitle = 160;
  const std::string& pass = finding.blamed_pass();
  return Clipped(absl::StrCat(CulpritOf(finding), pass.empty() ? "" : " ", pass, ": ",
                              DescribeFault(finding, reduced)),
                 kLongestTitle);
}

}  // namespace morph::campaign
