// What a generator's test is written with:
//
//   TEST(Switches, FallThrough) {
//     const Sample sample("switches");
//     EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpSwitch); }));
//   }

#ifndef GENERATOR_FIXTURE_H_
#define GENERATOR_FIXTURE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/ir/module.h"
#include "core/semantics/opcode.h"
#include "gtest/gtest.h"  // IWYU pragma: export

namespace morph::generator {

// Small programs from one generator, for an optimiser and for a driver in turn. The test fails
// unless each is valid, defined and certain, and its steps replay to it.
class Sample {
 public:
  enum class For { kBoth, kOptimizers };

  explicit Sample(std::string_view generator, uint32_t programs = 24, For targets = For::kBoth);

  // Whether any instruction of any program is so.
  bool Has(absl::FunctionRef<bool(Inst)> is_wanted) const;
  // The same for an operation, with an operand that another gives.
  bool Feeds(semantics::Opcode feeder, semantics::Opcode user) const;

 private:
  std::vector<Module> modules_;
};

}  // namespace morph::generator

#endif  // GENERATOR_FIXTURE_H_
