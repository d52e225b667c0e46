#include "generators/control_flow/graph_probe.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "generators/control_flow/parts.h"
#include "generators/control_flow/paths.h"
#include "generators/control_flow/traffic.h"

namespace morph::generator {
namespace {

using Kind = Decision::Kind;

// A way to make a condition of an input, and inputs that make it false and true.
struct InputTest {
  Op comparison;
  uint32_t constant;
  std::array<uint32_t, 2> inputs;
};
constexpr InputTest kInputTests[] = {
    {Op::OpINotEqual, 0, {0, 6}},
    {Op::OpIEqual, 1, {3, 1}},
    {Op::OpULessThan, 5, {5, 4}},
    {Op::OpSGreaterThan, 0, {0xFFFFFFFF, 1}},
};

enum class LogPlace { kLocal, kPrivate, kOutput };

class GraphWriter {
 public:
  GraphWriter(ProbeBuilder& b, const GraphStyle& style, const Graph& graph, const Paths& paths,
              Type selector)
      : b_(b),
        random_(b.random()),
        graph_(graph),
        paths_(paths),
        selector_(selector),
        carried_(b.Uint()),
        result_(b.Void()),
        log_(b.none()),
        clock_(b.none()),
        tested_(graph.nodes.size(), b.none()),
        flags_(graph.nodes.size(), b.none()),
        first_input_(graph.nodes.size()) {
    if (random_.Percent(style.variables_percent)) options_.variables = random_.Between(1, 3);
    options_.has_values = random_.Percent(style.values_percent);
    options_.has_phis = options_.has_values && random_.Percent(style.phis_percent);
    if (options_.variables != 0 || options_.has_values) carried_ = DrawCarriedType(b);
    place_ = random_.Percent(70) ? LogPlace::kLocal
             : random_.Coin()    ? LogPlace::kPrivate
                                 : LogPlace::kOutput;
    if (place_ == LogPlace::kPrivate) {
      log_ = b.Variable(spv::StorageClass::Private, b.Uint());
      b.Store(log_, b.U32(1));
    }
    if (random_.Percent(25)) selector_offset_ = DrawEdge(random_, selector);
    first_test_ = random_.Below(std::size(kInputTests));
    kills_ = style.may_end_invocation && !b.features().is_compute() && random_.Coin();
  }

  void WriteInline() { WriteGraph(LoadInputs(0)); }

  void WriteAsFunction(uint32_t calls) {
    is_function_ = true;
    if (place_ == LogPlace::kLocal) {
      result_ = b_.Uint();
    } else if (random_.Percent(70)) {
      result_ = carried_;
    }
    std::vector<Inst> arguments = LoadInputs(0);
    SmallVector<Type> types;
    for (Inst argument : arguments) types.push_back(argument.type());
    const Inst function = b_.Define(result_, types, [&](auto inputs) { WriteGraph(inputs); });
    for (uint32_t call = 0; call < calls; ++call) {
      if (call > 0) arguments = LoadInputs(call);
      const Inst result = b_.Call(function, arguments);
      if (!result_.is_void()) b_.Observe(result);
    }
    if (place_ == LogPlace::kPrivate) b_.Observe(b_.Load(log_));
  }

 private:
  bool IsSwitch(uint32_t node) const { return graph_.nodes[node].terminator == Op::OpSwitch; }
  Type TestedType(uint32_t node) { return IsSwitch(node) ? selector_ : b_.Bool(); }
  const InputTest& TestOf(uint32_t node) const {
    return kInputTests[(first_test_ + node) % std::size(kInputTests)];
  }

  // The first is a value to carry, and the rest steer the nodes.
  std::vector<Inst> LoadInputs(uint32_t call) {
    std::vector<Inst> inputs = {HiddenCarried(b_, carried_)};
    for (uint32_t node = 0; node < graph_.nodes.size(); ++node) {
      first_input_[node] = inputs.size();
      const auto load = [&](Type type, auto bits) {
        inputs.push_back(b_.Hidden(type, [&](uint32_t row, uint32_t) -> uint64_t {
          return bits(paths_.inputs[call * b_.features().rows + row][node]);
        }));
      };
      const auto load_selector = [&](uint32_t which) {
        load(selector_, [&](const Steering& in) { return in.values[which] - selector_offset_; });
      };
      const Kind kind = paths_.decisions[node].kind;
      if (kind == Kind::kBitOfInput || kind == Kind::kDeadline) {
        load(b_.Uint(), [](const Steering& in) { return in.word; });
        for (uint32_t which = 0; which < 2 && IsSwitch(node); ++which) load_selector(which);
      } else if (kind == Kind::kInput && IsSwitch(node)) {
        load_selector(0);
      } else if (kind == Kind::kInput) {
        load(b_.Uint(), [&](const Steering& in) { return TestOf(node).inputs[in.values[0]]; });
      }
    }
    return inputs;
  }

  void WriteGraph(absl::Span<const Inst> inputs) {
    inputs_ = inputs;
    if (place_ == LogPlace::kOutput) log_ = b_.OutputWord();
    if (place_ == LogPlace::kLocal) {
      log_ = b_.Local(carried_ == b_.Uint() && random_.Percent(70) ? inputs[0] : b_.U32(1));
    }
    if (std::ranges::any_of(graph_.nodes, &Node::is_loop_header)) clock_ = b_.Local(b_.U32(0));
    for (uint32_t node = 0; node < graph_.nodes.size(); ++node) {
      labels_.push_back(node == 0 ? b_.block() : b_.NewLabel());
      const Decision& decision = paths_.decisions[node];
      if (decision.kind == Kind::kFlag) {
        flags_[node] = b_.Local(b_.Constant(TestedType(node), decision.constant));
      }
      // Out of its loop, a condition invites unswitching.
      if (decision.kind == Kind::kInput && random_.Percent(40)) tested_[node] = Tested(node);
    }
    Traffic traffic(b_, graph_, options_, inputs[0], log_);
    const uint32_t empty_percent = random_.Pick(std::array{0, 15, 15, 40});
    for (uint32_t node : graph_.layout) {
      if (node != 0) b_.Begin(labels_[node]);
      traffic.WritePhis(node);
      WriteBookkeeping(node);
      const Node& here = graph_.nodes[node];
      if (here.terminator != Op::OpUnreachable && (here.is_reachable || random_.Percent(25))) {
        traffic.WriteStatements(node);
        if (node != 0 && !random_.Percent(empty_percent)) LogVisit(b_, log_);
      }
      WriteTerminator(node, traffic);
    }
    traffic.FillPhis(labels_, paths_.is_visited);
  }

  void WriteBookkeeping(uint32_t node) {
    if (graph_.nodes[node].is_loop_header()) {
      const Inst clock = b_.Load(clock_);
      b_.Store(clock_, b_.Binary(Op::OpIAdd, clock, b_.U32(1)));
    }
    for (uint32_t owner = 0; owner < flags_.size(); ++owner) {
      const auto& stores = paths_.decisions[owner].stores;
      if (stores.contains(node)) {
        b_.Store(flags_[owner], b_.Constant(TestedType(owner), stores.at(node)));
      }
    }
  }

  Inst Selector(Inst input) {
    if (selector_offset_ == 0) return input;
    return b_.Binary(Op::OpIAdd, input, b_.Constant(selector_, selector_offset_));
  }

  Inst SpeltConstant(Type type, uint64_t bits) {
    if (bits == 0 && random_.Percent(30)) return b_.Null(type);
    if (!type.is_bool() || random_.Percent(70)) return b_.Constant(type, bits);
    if (random_.Percent(30)) return b_.Specialized(type, bits, bits);
    return b_.Emit(Op::OpLogicalNot, type, {SpeltConstant(type, bits ^ 1)});
  }

  // The node's condition or selector.
  Inst Tested(uint32_t node) {
    const Decision& decision = paths_.decisions[node];
    const absl::Span<const Inst> in = inputs_.subspan(first_input_[node]);
    switch (decision.kind) {
      case Kind::kInput:
        if (IsSwitch(node)) return Selector(in[0]);
        return b_.Compare(TestOf(node).comparison, in[0], b_.U32(TestOf(node).constant));
      case Kind::kBitOfInput: {
        const Inst shifted = b_.Binary(Op::OpShiftRightLogical, in[0], b_.Load(clock_));
        const Inst bit = b_.Binary(Op::OpBitwiseAnd, shifted, b_.U32(1));
        const Inst is_set = b_.Compare(Op::OpINotEqual, bit, b_.U32(0));
        if (!IsSwitch(node)) return is_set;
        return Selector(b_.Emit(Op::OpSelect, selector_, {is_set, in[2], in[1]}));
      }
      case Kind::kDeadline:
        return b_.Compare(decision.is_negated ? Op::OpUGreaterThanEqual : Op::OpULessThan,
                          b_.Load(clock_), in[0]);
      case Kind::kRepeated:
        if (!decision.is_negated) return tested_[decision.source];
        return b_.Emit(Op::OpLogicalNot, b_.Bool(), {tested_[decision.source]});
      case Kind::kFlag:
        return b_.Load(flags_[node]);
      default:
        return SpeltConstant(TestedType(node), decision.constant);
    }
  }

  void WriteTerminator(uint32_t node, Traffic& traffic) {
    const Node& here = graph_.nodes[node];
    if (paths_.decisions[node].kind != Kind::kNone && !tested_[node]) tested_[node] = Tested(node);
    if (here.is_loop_header()) {
      using enum spv::LoopControlMask;
      const auto control =
          random_.Pick(std::array{MaskNone, MaskNone, MaskNone, Unroll, DontUnroll});
      b_.Emit(Op::OpLoopMerge,
              {labels_[here.merge], labels_[here.continue_target], Literal(control)});
    } else if (here.merge != kNoNode) {
      EmitSelectionMerge(b_, labels_[here.merge]);
    }
    std::vector<Label> targets;
    for (uint32_t target : here.targets) targets.push_back(labels_[target]);
    switch (here.terminator) {
      case Op::OpBranch:
        return b_.Branch(targets[0]);
      case Op::OpBranchConditional:
        return EmitConditional(b_, tested_[node], targets[0], targets[1]);
      case Op::OpSwitch:
        return EmitSwitch(b_, tested_[node], paths_.decisions[node].literals, targets);
      case Op::OpUnreachable:
        b_.Emit(Op::OpUnreachable);
        return;
      default:
        return WriteExit(node, traffic);
    }
  }

  void WriteExit(uint32_t node, Traffic& traffic) {
    const bool is_early = graph_.nodes[node].terminator == Op::OpReturn;
    if (!is_early || random_.Coin()) traffic.LogVariables();
    if (!result_.is_void()) {
      b_.Emit(Op::OpReturnValue,
              {place_ == LogPlace::kLocal ? b_.Load(log_) : traffic.DrawValue(node)});
      return;
    }
    if (!is_function_ && place_ != LogPlace::kOutput) b_.Observe(b_.Load(log_));
    if (is_early && kills_ && random_.Percent(70)) {
      b_.Emit(b_.features().version < Version(1, 6) ? Op::OpKill : Op::OpTerminateInvocation);
    } else if (is_early || is_function_) {
      b_.Emit(Op::OpReturn);
    }
  }

  ProbeBuilder& b_;
  Random& random_;
  const Graph& graph_;
  const Paths& paths_;
  const Type selector_;
  Type carried_, result_;
  Traffic::Options options_;
  LogPlace place_;
  // Added to each selector as it is loaded, which may wrap.
  uint64_t selector_offset_ = 0;
  uint32_t first_test_;
  bool kills_;
  bool is_function_ = false;

  absl::Span<const Inst> inputs_;
  Inst log_, clock_;
  // For each node.
  std::vector<Label> labels_;
  std::vector<Inst> tested_, flags_;
  std::vector<uint32_t> first_input_;
};

}  // namespace

bool WriteGraphProbe(ProbeBuilder& b, GraphStyle style) {
  constexpr size_t kMostNodes = 24;
  Random& random = b.random();
  const bool is_function = random.Percent(style.function_percent);
  if (!is_function && !style.may_end_invocation) style.shape.return_percent = 0;
  // After a branch with no merge, invocations are not sure to be together again.
  const Features& features = b.features();
  const bool allows_equal_targets = features.version < Version(1, 6) && features.is_compute() &&
                                    !features.Has(spv::Capability::GroupNonUniform);
  const Graph graph = DrawGraph(random, style.shape, allows_equal_targets);
  const bool ends_open = graph.nodes[graph.layout.back()].terminator == Op::OpNop;
  if (graph.nodes.size() > kMostNodes || (!is_function && !ends_open)) return false;

  const Type selector = DrawSelectorType(b);
  const uint32_t calls = is_function ? random.Pick(std::array{1, 1, 2, 2, 3}) : 1;
  const std::optional<Paths> paths =
      DrawPaths(random, graph, selector, style.known_percent, calls * b.features().rows);
  if (!paths) return false;
  GraphWriter writer(b, style, graph, *paths, selector);
  if (is_function) {
    writer.WriteAsFunction(calls);
  } else {
    writer.WriteInline();
  }
  return true;
}

}  // namespace morph::generator
