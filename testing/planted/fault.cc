#include "testing/planted/fault.h"

#include <algorithm>
#include <memory>

namespace morph::planted {
namespace {

std::vector<Fault>& Registry() {
  static std::vector<Fault> faults;
  return faults;
}

}  // namespace

RegisterFaults::RegisterFaults(std::initializer_list<Fault> faults) {
  Registry().insert(Registry().end(), faults);
  std::ranges::sort(Registry(), {}, &Fault::name);
}

const std::vector<Fault>& AllFaults() { return Registry(); }

std::optional<std::vector<uint32_t>> Miscompile(const Fault& fault,
                                                const std::vector<uint32_t>& words) {
  const std::unique_ptr<Shader> shader = Shader::Parse(words);
  if (shader == nullptr || !fault.apply(*shader)) return std::nullopt;
  return shader->Write();
}

}  // namespace morph::planted
