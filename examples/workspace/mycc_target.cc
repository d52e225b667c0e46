// --target=mycc. It calls the compiler in the campaign's own process, which is quick, but a crash
// would end the campaign. Give a compiler that may crash as --target='cmd:...'.

#include <memory>
#include <string>
#include <string_view>

#include "campaign/targets/target.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

class Mycc final : public Stage {
 public:
  std::string_view name() const override { return "mycc"; }
  Product product() const override { return Product::kModule; }
  std::string Version() const override { return "1.0"; }
  std::string PlainCommand(const PlainCall& call) const override {
    return "mycc " + call.in + " -o " + call.out;
  }

  // This stands for a compiler with two bugs: it refuses a negated sum, and a large multiplier.
  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(input.words));
    for (Inst inst : module.instructions()) {
      if (inst.Is(Op::OpSNegate) && inst.operand(at::OpSNegate::kOperand).Is(Op::OpIAdd)) {
        return StageOutput{.failure = proto::REJECTION, .ending = "cannot negate a sum"};
      }
      const Inst factor = inst.operand(at::OpIMul::kOperand2);
      if (inst.Is(Op::OpIMul) && factor.Is(Op::OpConstant) && factor.word(0) > 0xFFFF) {
        return StageOutput{.failure = proto::REJECTION, .ending = "the immediate is too wide"};
      }
    }
    return StageOutput{.module = module.Write()};
  }
};

absl::StatusOr<Target> Make(std::string_view /*argument*/, const proto::CampaignTarget&) {
  return Target(std::make_unique<Mycc>(), {Freedoms::OfOptimizer()});
}

const RegisterTarget kTarget({
    .name = "mycc",
    .usage = "mycc",
    .summary = "our own compiler",
    .make = Make,
});

}  // namespace
}  // namespace morph::campaign
