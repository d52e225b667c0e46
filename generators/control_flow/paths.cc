#include "generators/control_flow/paths.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "generators/control_flow/parts.h"

namespace morph::generator {
namespace {

using Kind = Decision::Kind;

constexpr uint32_t kMostTicks = 12;
constexpr uint32_t kCandidates = 12;

class PathFinder {
 public:
  PathFinder(Random& random, const Graph& graph, Type selector)
      : random_(random),
        graph_(graph),
        size_(graph.nodes.size()),
        selector_(selector),
        paths_{std::vector<Decision>(size_), {}, std::vector<bool>(size_)},
        uses_(size_t{size_} * size_) {}

  void Decide(uint32_t known_percent) {
    size_t most_targets = 1;
    for (const Node& node : graph_.nodes)
      most_targets = std::max(most_targets, node.targets.size());
    // The switches share these, so that one says something about another on the same selector.
    literals_ = DrawCaseLiterals(random_, selector_, most_targets);
    for (uint32_t index = 0; index < size_; ++index) {
      const Node& node = graph_.nodes[index];
      Decision& decision = paths_.decisions[index];
      if (node.terminator == Op::OpSwitch) {
        decision.literals = literals_;
        decision.literals.resize(node.targets.size() - 1);
        if (random_.Coin()) random_.Shuffle(decision.literals);
      } else if (node.terminator != Op::OpBranchConditional) {
        continue;
      }
      if (node.loop_exit != kNoNode) {
        DecideLoopTest(index, known_percent);
      } else if (random_.Percent(known_percent)) {
        DecideKnown(index);
      } else {
        decision.kind = node.is_in_loop && random_.Percent(80) ? Kind::kBitOfInput : Kind::kInput;
      }
    }
  }

  // Adds the best of a few random paths. False if none of them ends.
  bool AddPath() {
    std::vector<Steering> best_input;
    std::vector<uint32_t> best_path;
    uint32_t best_score = 0;
    for (uint32_t i = 0; i < (best_path.empty() ? 4 : 1) * kCandidates; ++i) {
      std::vector<Steering> input = DrawInput();
      std::vector<uint32_t> path = Walk(input);
      if (const uint32_t score = Score(path); score > best_score) {
        best_score = score;
        best_input = std::move(input);
        best_path = std::move(path);
      }
    }
    for (size_t i = 0; i < best_path.size(); ++i) {
      paths_.is_visited[best_path[i]] = true;
      if (i > 0) ++uses_[best_path[i - 1] * size_ + best_path[i]];
    }
    paths_.inputs.push_back(std::move(best_input));
    return !best_path.empty();
  }

  Paths Take() && { return std::move(paths_); }

 private:
  uint64_t DrawValue(uint32_t index) {
    if (graph_.nodes[index].terminator != Op::OpSwitch) return random_.Below(2);
    const std::vector<uint64_t>& own = paths_.decisions[index].literals;
    const uint64_t literal = random_.Pick(own.empty() ? literals_ : own);
    return random_.Percent(30) ? DrawNearMiss(random_, selector_, literal) : literal;
  }

  void DecideLoopTest(uint32_t index, uint32_t known_percent) {
    const Node& node = graph_.nodes[index];
    Decision& decision = paths_.decisions[index];
    decision.kind = random_.Coin() ? Kind::kDeadline : Kind::kBitOfInput;
    decision.is_negated = node.targets[0] == node.loop_exit;
    if (!random_.Percent(known_percent / 2)) return;
    // As in do { } while (false), or in while (true) { }, which some other exit must end.
    const bool has_other_exit = graph_.nodes[node.loop_exit].predecessors.size() > 1;
    const bool stays = has_other_exit && random_.Coin();
    decision.kind = Kind::kConstant;
    decision.constant = stays != decision.is_negated;
  }

  void DecideKnown(uint32_t index) {
    Decision& decision = paths_.decisions[index];
    const Op terminator = graph_.nodes[index].terminator;
    std::vector<uint32_t> likes, joins;
    for (uint32_t above = index; above != kNoNode; above = graph_.nodes[above].dominator) {
      if (above != index && graph_.nodes[above].terminator == terminator) likes.push_back(above);
      if (graph_.nodes[above].predecessors.size() > 1) joins.push_back(above);
    }
    decision.kind = Kind::kConstant;
    decision.constant = DrawValue(index);
    if (!joins.empty() && random_.Percent(45)) {
      decision.kind = Kind::kFlag;
      const uint32_t join = random_.Coin() ? joins.front() : random_.Pick(joins);
      uint64_t value = decision.constant;
      for (uint32_t from : graph_.nodes[join].predecessors) {
        value = terminator == Op::OpSwitch || random_.Percent(15) ? DrawValue(index) : value ^ 1;
        decision.stores[from] = value;
      }
    } else if (!likes.empty() && random_.Percent(60)) {
      decision.kind = Kind::kRepeated;
      decision.source = random_.Pick(likes);
      decision.is_negated = terminator != Op::OpSwitch && random_.Coin();
    }
  }

  std::vector<Steering> DrawInput() {
    std::vector<Steering> input(size_);
    for (uint32_t index = 0; index < size_; ++index) {
      const Kind kind = paths_.decisions[index].kind;
      if (kind == Kind::kInput) input[index].values[0] = DrawValue(index);
      if (kind == Kind::kDeadline) input[index].word = random_.Below(8);
      if (kind != Kind::kBitOfInput) continue;
      input[index].word = random_.Bits();
      if (graph_.nodes[index].terminator != Op::OpSwitch) continue;
      for (uint64_t& value : input[index].values) value = DrawValue(index);
    }
    return input;
  }

  uint32_t Successor(uint32_t index, uint64_t value) const {
    const Node& node = graph_.nodes[index];
    if (node.terminator == Op::OpBranchConditional) return node.targets[value != 0 ? 0 : 1];
    const std::vector<uint64_t>& literals = paths_.decisions[index].literals;
    const auto match = std::ranges::find(literals, value);
    return node.targets[match == literals.end() ? 0 : match - literals.begin() + 1];
  }

  // The nodes that run. Empty if the path is too long, or comes to an OpUnreachable.
  std::vector<uint32_t> Walk(const std::vector<Steering>& input) const {
    std::vector<uint32_t> path;
    // What each node last tested, and what its flag holds.
    std::vector<uint64_t> tested(size_), flags(size_);
    for (uint32_t index = 0; index < size_; ++index)
      flags[index] = paths_.decisions[index].constant;
    for (uint32_t index = 0, clock = 0;; index = Successor(index, tested[index])) {
      const Node& node = graph_.nodes[index];
      clock += node.is_loop_header();
      if (clock > kMostTicks || node.terminator == Op::OpUnreachable) return {};
      path.push_back(index);
      if (node.targets.empty()) return path;
      for (uint32_t owner = 0; owner < size_; ++owner) {
        const auto& stores = paths_.decisions[owner].stores;
        if (stores.contains(index)) flags[owner] = stores.at(index);
      }
      const Decision& decision = paths_.decisions[index];
      const auto& [word, values] = input[index];
      switch (decision.kind) {
        case Kind::kNone:
        case Kind::kInput:
          tested[index] = values[0];
          break;
        case Kind::kBitOfInput:
          tested[index] = values[word >> clock & 1];
          break;
        case Kind::kDeadline:
          tested[index] = (clock < word) != decision.is_negated;
          break;
        case Kind::kRepeated:
          tested[index] = tested[decision.source] ^ static_cast<uint64_t>(decision.is_negated);
          break;
        case Kind::kConstant:
        case Kind::kFlag:
          tested[index] = flags[index];
          break;
      }
    }
  }

  // A new edge counts for most, but a loop should also go round more than once.
  uint32_t Score(const std::vector<uint32_t>& path) const {
    constexpr uint32_t kWorthAfterUses[] = {16, 3, 1};
    std::vector<uint32_t> uses = uses_;
    uint32_t score = path.empty() ? 0 : 1;
    for (size_t i = 1; i < path.size(); ++i) {
      const uint32_t before = uses[path[i - 1] * size_ + path[i]]++;
      if (before < std::size(kWorthAfterUses)) score += kWorthAfterUses[before];
    }
    return score;
  }

  Random& random_;
  const Graph& graph_;
  const uint32_t size_;
  const Type selector_;
  std::vector<uint64_t> literals_;
  Paths paths_;
  // How often the paths so far take each edge.
  std::vector<uint32_t> uses_;
};

}  // namespace

std::optional<Paths> DrawPaths(Random& random, const Graph& graph, Type selector,
                               uint32_t known_percent, uint32_t count) {
  PathFinder finder(random, graph, selector);
  finder.Decide(known_percent);
  for (uint32_t i = 0; i < count; ++i) {
    if (!finder.AddPath()) return std::nullopt;
  }
  Paths paths = std::move(finder).Take();
  const size_t visited = std::count(paths.is_visited.begin(), paths.is_visited.end(), true);
  if (2 * visited < graph.nodes.size()) return std::nullopt;
  return paths;
}

}  // namespace morph::generator
