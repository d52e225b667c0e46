// Passes choose steps, and are the only place with randomness. Each registers itself:
//
//   const RegisterPass kPass({.name = "add_loads", .summary = "...", .chance = {5, 50}, .run =
//   Run});

#ifndef CORE_ENGINE_PASS_H_
#define CORE_ENGINE_PASS_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/engine/random.h"
#include "core/engine/recording.h"
#include "core/registry.h"

namespace morph {

// How many more instructions donations and added calls may cost, so that a variant stays cheap to
// compile and to run.
struct CodeAllowance {
  // As they stand in the module. Steps fall evenly on all code, so more would crowd out the input.
  uint64_t donated = 600;
  // Once every call is inlined.
  uint64_t inlined = 5000;
  // As one invocation runs them, by estimate.
  uint64_t executed = 30'000;
};

// What a pass works through. It lasts for a whole variant.
class PassRun {
 public:
  PassRun(Context& context, Random& random, Recording& recording, uint32_t max_steps,
          absl::Span<const Module> donors = {});

  const Context& context() const { return context_; }
  const Module& module() const { return context_.module(); }
  Random& random() { return random_; }
  absl::Span<const Module> donors() const { return donors_; }

  // The running pass's chance, in percent.
  void set_chance(uint32_t percent) { chance_ = percent; }
  // True with that chance, and never once the budget is spent.
  bool ChanceHolds() { return !is_over() && random_.Percent(chance_); }
  bool is_over() const { return recording_.size() >= max_steps_ || !recording_.fault().ok(); }

  Id FreshId() { return next_id_++; }
  // Applies and records the step if it is certainly valid and sound, and the budget allows.
  bool Try(const Step& step);
  // While a pass follows another, the indices of the instructions that the other has added.
  absl::Span<const uint32_t> recent_code() const { return recent_code_; }
  void set_recent_code(absl::Span<const uint32_t> code) {
    recent_code_.assign(code.begin(), code.end());
  }

  // Takes that many scalars from the budget for added variables, if it has them.
  bool ReserveMemory(uint32_t scalars);
  CodeAllowance& allowance() { return allowance_; }
  // Try asks the filter last, and applies exactly the steps that it takes.
  using StepFilter = std::function<bool(const Kind&, const Step&)>;
  void set_filter(StepFilter filter) { filter_ = std::move(filter); }
  // From now on Try also takes steps that change results: see Verdict::Mutate.
  void AllowMutations() { allows_mutations_ = true; }
  bool allows_mutations() const { return allows_mutations_; }

 private:
  Context& context_;
  Random& random_;
  Recording& recording_;
  uint32_t max_steps_;
  absl::Span<const Module> donors_;
  Id next_id_;
  CodeAllowance allowance_;
  std::vector<uint32_t> recent_code_;
  StepFilter filter_;
  uint32_t chance_ = 0;
  bool allows_mutations_ = false;
  // Every invocation has its own copy of these variables, and a driver may keep them on a stack.
  uint32_t spare_scalars_ = 4096;
};

struct Pass {
  // In order of name. Two of one name are a fatal error.
  static absl::Span<const Pass> All();
  // Null if it is not linked in.
  static const Pass* Named(std::string_view name);

  std::string_view name;
  std::string_view summary;
  // The percentages between which its chance is drawn, once for each variant.
  struct {
    uint32_t least;
    uint32_t most;
  } chance;
  // The passes worth running after it.
  std::vector<std::string_view> then = {};
  // If it is enabled, it also runs once before all others, which then work on what it adds.
  bool opens = false;
  // It is among every seed's passes, and also runs after each other one, on what that has added.
  bool follows = false;
  // It is what changes results under --mutate, so there it is among every seed's passes.
  bool mutates = false;
  void (*run)(PassRun&);
};

struct RegisterPass {
  explicit RegisterPass(Pass pass);
};

}  // namespace morph

#endif  // CORE_ENGINE_PASS_H_
