// The miscompilations that the planted compiler can be told to make. Each registers itself:
//
//   bool NegatedUDiv(Shader& shader, Inst& inst) { ... }
//
//   const RegisterFaults kRegistered({
//       {"1/negated-udiv", kRewriteRules, "Moves a negation out of an unsigned division",
//        AtEachInst<NegatedUDiv>},
//   });
//
// A fault applies at every place that matches, takes time in proportion to the module, and leaves
// a valid module valid.

#ifndef TESTING_PLANTED_FAULT_H_
#define TESTING_PLANTED_FAULT_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "testing/planted/shader.h"

namespace morph::planted {

inline constexpr std::string_view kRewriteRules = "rewrite-rules";
inline constexpr std::string_view kSigns = "signs";
inline constexpr std::string_view kWidths = "widths";
inline constexpr std::string_view kConstantFolding = "constant-folding";
inline constexpr std::string_view kRangeAnalysis = "range-analysis";
inline constexpr std::string_view kComposites = "composites";
inline constexpr std::string_view kControlFlow = "control-flow";
inline constexpr std::string_view kMemory = "memory";
inline constexpr std::string_view kInvocations = "invocations";

struct Fault {
  // "SET/short-name".
  std::string_view name;
  std::string_view fault_class;
  // What is done wrong, in one line.
  std::string_view mistake;
  // Gives whether it changed anything.
  bool (*apply)(Shader&);
};

struct RegisterFaults {
  RegisterFaults(std::initializer_list<Fault> faults);
};

// Sorted by name.
const std::vector<Fault>& AllFaults();

// Nothing if the fault did not fire, or if the words are no module.
std::optional<std::vector<uint32_t>> Miscompile(const Fault& fault,
                                                const std::vector<uint32_t>& words);

// These make a Fault::apply from a rule for one place.
template <bool (*kRule)(Shader&, Inst&)>
bool AtEachInst(Shader& shader) {
  bool changed = false;
  for (Inst* inst : shader.code()) changed |= kRule(shader, *inst);
  return changed;
}

template <bool (*kRule)(Shader&, Inst&)>
bool AtEachGlobal(Shader& shader) {
  bool changed = false;
  for (Inst* inst : shader.globals()) changed |= kRule(shader, *inst);
  return changed;
}

template <bool (*kRule)(Shader&, Block&)>
bool AtEachBlock(Shader& shader) {
  bool changed = false;
  for (Block& block : shader.blocks()) changed |= kRule(shader, block);
  return changed;
}

}  // namespace morph::planted

#endif  // TESTING_PLANTED_FAULT_H_
