#include "execution/interpreter/uniformity.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace morph::interpreter {
namespace {

void AppendPlace(const Instruction& op, const Invocation& invocation, Progress& progress) {
  const Program& program = *invocation.program;
  const auto start = static_cast<ptrdiff_t>(progress.size());
  // A loop comes before the first instruction of its header.
  progress.push_back(2 * static_cast<uint64_t>(&op - program.code.data()) + 1);
  for (uint32_t loop = op.loop; loop != 0; loop = program.loops[loop].parent) {
    progress.push_back(invocation.cells[program.loops[loop].counter].bits);
    progress.push_back(2 * uint64_t{program.loops[loop].header});
  }
  std::reverse(progress.begin() + start, progress.end());
}

}  // namespace

Progress ProgressOf(const Invocation& invocation, const Instruction& op) {
  Progress progress;
  for (const Instruction* call : invocation.calls) AppendPlace(*call, invocation, progress);
  AppendPlace(op, invocation, progress);
  return progress;
}

bool Uniformity::Agrees(const Instruction& op, const Invocation& self, uint32_t group,
                        uint64_t value) {
  Progress instance = ProgressOf(self, op);
  instance.insert(instance.end(), {group, static_cast<uint64_t>(self.program->stage)});
  const bool agrees = values_.try_emplace(std::move(instance), value).first->second == value;
  if (values_.capacity() > most_values_) {
    self.budget->Allocate((values_.capacity() - most_values_) * sizeof(Progress));
    most_values_ = values_.capacity();
  }
  return agrees;
}

bool Uniformity::IsDivergent(const Instruction& op, const Invocation& lane) {
  if (divergent_.contains(&op)) return true;
  const auto [entry, is_new] = quads_by_instance_.try_emplace(ProgressOf(lane, op), &op, 0);
  if (is_new) lane.budget->Allocate(sizeof(*entry));
  ++entry->second.second;
  return false;
}

void Uniformity::EndPrimitive() {
  for (const auto& [instance, count] : quads_by_instance_) {
    if (count.second != quads_) divergent_.insert(count.first);
  }
  quads_by_instance_.clear();
  quads_ = 0;
}

}  // namespace morph::interpreter
