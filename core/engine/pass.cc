#include "core/engine/pass.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "glog/logging.h"

namespace morph {
namespace {

std::vector<Pass>& Passes() {
  static absl::NoDestructor<std::vector<Pass>> passes;
  return *passes;
}

}  // namespace

PassRun::PassRun(Context& context, Random& random, Recording& recording, uint32_t max_steps,
                 absl::Span<const Module> donors)
    : context_(context),
      random_(random),
      recording_(recording),
      max_steps_(max_steps),
      donors_(donors),
      next_id_(context.module().id_bound()) {}

bool PassRun::Try(const Step& step) {
  if (is_over()) return false;
  const Kind* kind = Kind::Of(step);
  CHECK(kind != nullptr) << step.GetTypeName() << " is missing from the pass's `emits`";
  const Verdict verdict = kind->Check(context_, step);
  if (!verdict.is_certain() && !(allows_mutations_ && verdict.is_mutation())) return false;
  if (filter_ && !filter_(*kind, step)) return false;
  recording_.Apply(context_, *kind, step, verdict, recording_.size() + 1);
  return true;
}

bool PassRun::ReserveMemory(uint32_t scalars) {
  if (scalars > spare_scalars_) return false;
  spare_scalars_ -= scalars;
  return true;
}

absl::Span<const Pass> Pass::All() { return Passes(); }

const Pass* Pass::Named(std::string_view name) {
  const auto found = std::ranges::lower_bound(Passes(), name, {}, &Pass::name);
  return found != Passes().end() && found->name == name ? &*found : nullptr;
}

RegisterPass::RegisterPass(Pass pass) {
  CHECK(Pass::Named(pass.name) == nullptr) << pass.name << " is registered twice";
  const auto place = std::ranges::lower_bound(Passes(), pass.name, {}, &Pass::name);
  Passes().insert(place, std::move(pass));
}

}  // namespace morph
