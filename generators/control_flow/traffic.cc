#include "generators/control_flow/traffic.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "generators/control_flow/parts.h"

namespace morph::generator {

Traffic::Traffic(ProbeBuilder& b, const Graph& graph, const Options& options, Inst seed, Inst log)
    : b_(b),
      random_(b.random()),
      graph_(graph),
      options_(options),
      type_(seed.type()),
      log_(log),
      values_(graph.nodes.size()),
      phis_(graph.nodes.size()),
      to_log_(graph.nodes.size()) {
  values_[0].push_back(seed);
  for (uint32_t i = 0; i < options.variables; ++i) {
    variables_.push_back(b.Local(i == 0 ? seed : DrawCarriedConstant(b, type_)));
  }
}

// It is logged in some block that its own dominates, which may be outside its construct.
void Traffic::Define(uint32_t node, Inst value) {
  values_[node].push_back(value);
  std::vector<uint32_t> below;
  for (uint32_t other : graph_.layout) {
    if (graph_.Dominates(node, other)) below.push_back(other);
  }
  const uint32_t draw = random_.Below(3);
  to_log_[draw == 0 ? node : draw == 1 ? below.back() : random_.Pick(below)].push_back(value);
}

void Traffic::WritePhis(uint32_t node) {
  const Node& here = graph_.nodes[node];
  if (!options_.has_phis || node == 0 || !here.is_reachable) return;
  uint32_t count = random_.Percent(10) ? 1 : 0;
  if (here.predecessors.size() > 1) count = random_.Between(0, 2) + here.is_loop_header();
  for (; count > 0; --count) {
    phis_[node].push_back(b_.Emit(Op::OpPhi, type_, {}));
    Define(node, phis_[node].back());
  }
}

Inst Traffic::DrawValue(uint32_t node) {
  if (random_.Percent(25)) return DrawCarriedConstant(b_, type_);
  for (; node != kNoNode; node = graph_.nodes[node].dominator) {
    if (!values_[node].empty() && random_.Percent(70)) return random_.Pick(values_[node]);
  }
  return DrawCarriedConstant(b_, type_);
}

void Traffic::Assign(uint32_t node) {
  random_.Shuffle(variables_);
  const Inst to = variables_.front(), from = variables_.back();
  switch (random_.Below(6)) {
    case 0:
      b_.Store(to, DrawValue(node));
      break;
    case 1:
      b_.Store(to, b_.Load(from));
      break;
    case 2:
      b_.Store(to, Altered(b_, b_.Load(from)));
      break;
    case 3:
      b_.Store(to, Altered(b_, b_.Load(to)));
      break;
    case 4:
      // The variable may well have changed by the time that this is logged.
      Define(node, b_.Load(from));
      break;
    default: {
      const Inst old = b_.Load(to);
      b_.Store(to, b_.Load(from));
      b_.Store(from, old);
    }
  }
}

void Traffic::WriteStatements(uint32_t node) {
  if (options_.has_values && random_.Percent(35)) {
    // The hash differs in every iteration, so a value from the wrong one shows.
    const bool takes_hash = type_ == b_.Uint() && random_.Coin();
    Define(node, Altered(b_, takes_hash ? b_.Load(log_) : DrawValue(node)));
  }
  if (!variables_.empty() && random_.Percent(60)) Assign(node);
  for (Inst value : to_log_[node]) Log(b_, log_, value);
}

void Traffic::LogVariables() {
  for (Inst variable : variables_) Log(b_, log_, b_.Load(variable));
}

void Traffic::FillPhis(absl::Span<const Label> labels, const std::vector<bool>& is_visited) {
  for (uint32_t node = 0; node < phis_.size(); ++node) {
    const std::vector<Inst>& phis = phis_[node];
    // Along a back edge they may rotate, which goes wrong if they are copied one at a time.
    const uint32_t rotation = random_.Coin() ? 1 : phis.size() - 1;
    const uint32_t rotate_percent = random_.Pick(std::array{0, 60, 100});
    for (size_t i = 0; i < phis.size(); ++i) {
      std::vector<Incoming> incoming;
      for (uint32_t from : graph_.nodes[node].predecessors) {
        Inst value = DrawValue(from);
        if (graph_.Dominates(node, from) && phis.size() > 1 && random_.Percent(rotate_percent)) {
          value = phis[(i + rotation) % phis.size()];
        } else if (!is_visited[from] && random_.Percent(30)) {
          value = b_.AddGlobal(Op::OpUndef, type_);
        } else if (std::ranges::count(incoming, value, &Incoming::value) != 0 &&
                   random_.Percent(70)) {
          value = DrawCarriedConstant(b_, type_);
        }
        incoming.push_back({value, labels[from]});
      }
      FillPhi(b_, phis[i], incoming);
    }
  }
}

}  // namespace morph::generator
