#include "passes/functions/donation/donation.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/ir/structured_order.h"
#include "core/rules/raw_instructions.h"
#include "core/rules/returns.h"
#include "passes/functions/donation/donor_globals.h"
#include "passes/functions/donation/translator.h"
#include "passes/services.h"
#include "proto/functions.pb.h"
#include "transformations/functions/draft/draft.h"
#include "transformations/functions/draft/livesafe.h"
#include "transformations/functions/draft/structure.h"

namespace morph {
namespace {

// In instructions, for a function with its callees.
constexpr uint64_t kLargestDonation = 300;
constexpr uint32_t kHighestLoopLimit = 4;

// What the functions of one donation share.
struct Donation {
  Function Add(Function donor_function);

  PassRun& run;
  bool is_livesafe;
  uint64_t spare_instructions;
  DonorGlobals globals{run};
  // The donor itself is shared between threads, and this fills caches.
  ControlFlow donor_flow = {};
  // 0 while a function is under way, which also cuts recursion.
  absl::flat_hash_map<Id, Id> functions = {};
};

// Drafts one function. A block that nothing branches to, because the donor is so or because the
// code was cut short, is left out, or left empty if a merge instruction names it.
class Drafter {
 public:
  Drafter(Donation& donation, Draft& draft)
      : donation_(donation),
        run_(donation.run),
        draft_(draft),
        translator_(run_, donation.globals, draft, donation.is_livesafe) {}

  // False if the step budget ran out, so that something that it needs is missing.
  bool Fill(Function donor_function) {
    if (!AddSignature(donor_function)) return false;
    reached_.insert(donor_function.entry().id());
    for (Block block : StructuredOrder(donor_function)) AddBlock(block);
    for (const auto& [donor_phi, phi] : phis_) FillPhi(donor_phi, phi);
    translator_.Append({Op::OpFunctionEnd});
    return is_whole_;
  }

 private:
  Type DataTypeFor(Type donor_type) {
    return donor_type.is_pointer() ? run_.module().type(0) : donation_.globals.TypeFor(donor_type);
  }

  Id LabelFor(Block block) {
    Id& label = labels_[block.id()];
    if (label == 0) label = run_.FreshId();
    return label;
  }

  Id ValueOf(Inst donor_value, Type type) {
    const Id id = translator_.ValueOrZero(donor_value, type);
    is_whole_ &= id != 0;
    return id != 0 ? id : draft_.function().id();
  }

  bool AddSignature(Function donor_function) {
    Type result = DataTypeFor(donor_function.definition().type());
    if (!result) result = run_.context().FindType({Op::OpTypeVoid});
    if (!result) result = BoolType(run_);
    SmallVector<Inst> kept;
    SmallVector<Id> types;
    for (Inst parameter : donor_function.Parameters()) {
      if (const Type type = donation_.globals.TypeFor(parameter.type())) {
        kept.push_back(parameter);
        types.push_back(type.id());
      }
    }
    const Type type = FunctionType(run_, result, types);
    if (!type) return false;
    translator_.Append(
        {Op::OpFunction, result.id(), 0, {Literal(spv::FunctionControlMask::MaskNone), type.id()}});
    for (size_t i = 0; i < kept.size(); ++i) {
      translator_.Map(kept[i], translator_.Append({Op::OpFunctionParameter, types[i]}).id());
    }
    return true;
  }

  void AddBlock(Block block) {
    if (!reached_.contains(block.id()) && !labels_.contains(block.id())) return;
    translator_.Append({Op::OpLabel, 0, LabelFor(block)});
    if (!reached_.contains(block.id())) {
      const auto header = headers_.find(block.id());
      translator_.Append(header == headers_.end() ? NewInst{Op::OpUnreachable}
                                                  : NewInst{Op::OpBranch, 0, 0, {header->second}});
      return;
    }
    // A continue construct may only be left by its last block.
    const bool may_be_cut = !IsInAContinueConstruct(donation_.donor_flow, block);
    for (Inst inst : block.instructions()) {
      if (inst == block.merge() || inst == block.terminator()) break;
      if (donation_.spare_instructions > 0 && !inst.IsDebugInfo()) AddInstruction(inst);
    }
    if (donation_.spare_instructions == 0 && may_be_cut) return AddReturn(block.module().none());
    donation_.spare_instructions -= donation_.spare_instructions > 0;
    if (block.merge()) AddMerge(block);
    AddTerminator(block);
  }

  void AddInstruction(Inst inst) {
    --donation_.spare_instructions;
    if (inst.Is(Op::OpFunctionCall)) {
      const Function callee = inst.operand(at::OpFunctionCall::kFunction).function();
      translator_.TranslateCall(inst, donation_.Add(callee));
    } else if (!inst.Is(Op::OpPhi)) {
      translator_.Translate(inst);
    } else if (const Type type = DataTypeFor(inst.type())) {
      phis_.emplace_back(inst, translator_.Append({Op::OpPhi, type.id()}));
      translator_.Map(inst, phis_.back().second.id());
    }
  }

  void AddMerge(Block header) {
    const Inst merge = header.merge();
    NewInst copy = {merge.opcode()};
    copy.AddIds({LabelFor(merge.operand(at::OpLoopMerge::kMergeBlock).block())});
    if (header.is_loop_header()) {
      const Block target = merge.operand(at::OpLoopMerge::kContinueTarget).block();
      copy.AddIds({LabelFor(target)});
      headers_[target.id()] = LabelFor(header);
    }
    // The hints are left to other passes.
    translator_.Append(copy.AddLiterals({0}));
  }

  void AddReturn(Inst donor_value) {
    const Type result = run_.module().type(draft_.function().definition().type_id());
    translator_.Append(result.is_void()
                           ? NewInst{Op::OpReturn}
                           : NewInst{Op::OpReturnValue, 0, 0, {ValueOf(donor_value, result)}});
  }

  void AddTerminator(Block block) {
    const Inst terminator = block.terminator();
    if (terminator.Is(Op::OpKill, Op::OpTerminateInvocation) && translator_.MayHold(terminator)) {
      translator_.Append({Op::OpKill});
      return;
    }
    if (block.Successors().empty()) return AddReturn(terminator.operand(at::OpReturnValue::kValue));
    NewInst branch = {terminator.opcode()};
    for (uint32_t i = 0; i < terminator.word_count(); ++i) {
      const Inst operand = terminator.operand(i);
      if (operand.Is(Op::OpLabel)) {
        reached_.insert(operand.id());
        branch.AddIds({LabelFor(operand.block())});
      } else if (operand) {
        const Type type = operand.type().is_bool() ? BoolType(run_) : DataTypeFor(operand.type());
        branch.AddIds({ValueOf(
            operand, type.is_bool() || type.width() == 32 ? type : IntType(run_, 32, false))});
      } else if (terminator.Is(Op::OpSwitch) && terminator.KindOfWord(i) == WordKind::kLiteral) {
        branch.AddLiterals({terminator.word(i)});
      }
    }
    translator_.Append(branch);
  }

  void FillPhi(Inst donor_phi, Inst phi) {
    const SmallVector<Block> parents = phi.block().Predecessors();
    SmallVector<Operand> operands;
    for (uint32_t i = 0; i < donor_phi.word_count(); i += 2) {
      const auto label = labels_.find(donor_phi.word(i + 1));
      if (label == labels_.end() || std::ranges::count(parents, label->second, &Block::id) == 0) {
        continue;
      }
      const Inst value =
          reached_.contains(label->first) ? donor_phi.operand(i) : donor_phi.module().none();
      operands.insert(operands.end(), {ValueOf(value, draft_.TypeOf(phi.id())), label->second});
    }
    // An emptied continue target stands for the block that had the back edge.
    for (Block parent : parents) {
      if (std::ranges::count(operands, parent.id(), &Operand::value) > 0) continue;
      operands.insert(operands.end(),
                      {ValueOf(donor_phi.module().none(), draft_.TypeOf(phi.id())), parent.id()});
    }
    draft_.Edit().SetOperands(phi, operands);
  }

  Donation& donation_;
  PassRun& run_;
  Draft& draft_;
  Translator translator_;
  bool is_whole_ = true;
  // These are keyed by labels in the donor. The last gives the header for a continue target.
  absl::flat_hash_set<Id> reached_;
  absl::flat_hash_map<Id, Id> labels_;
  absl::flat_hash_map<Id, Id> headers_;
  std::vector<std::pair<Inst, Inst>> phis_;
};

void PlanLimiter(PassRun& run, const Draft& draft, Block header,
                 proto::TransformationAddFunction& step) {
  if (step.loop_limiter_variable_id() == 0) {
    PointerType(run, spv::StorageClass::Function, IntType(run, 32, false));
    BoolType(run);
    UintConstant(run, 0);
    UintConstant(run, 1);
    step.set_loop_limit_constant_id(
        UintConstant(run, run.random().Between(1, kHighestLoopLimit)).id());
    step.set_loop_limiter_variable_id(run.FreshId());
  }
  proto::LoopLimiterInfo& info = *step.add_loop_limiter_info();
  info.set_loop_header_id(header.id());
  info.set_load_id(run.FreshId());
  info.set_increment_id(run.FreshId());
  info.set_compare_id(run.FreshId());
  info.set_logical_op_id(run.FreshId());
  for (Inst phi : header.merge().operand(at::OpLoopMerge::kMergeBlock).block().Phis()) {
    info.add_phi_id(Zero(run, draft.TypeOf(phi.id())).id());
  }
}

void PlanClamps(PassRun& run, const Draft& draft, Inst chain,
                proto::TransformationAddFunction& step) {
  const SmallVector<LooseIndex> loose = LooseIndices(draft, chain);
  if (loose.empty()) return;
  BoolType(run);
  for (const auto [position, count] : loose) {
    Splat(run, draft.TypeOf(chain.word(position)), count - 1);
  }
  proto::AccessChainClampingInfo& info = *step.add_access_chain_clamping_info();
  info.set_access_chain_id(chain.id());
  for (uint32_t i = at::OpAccessChain::kIndexes; i < chain.word_count(); ++i) {
    proto::UInt32Pair& ids = *info.add_compare_and_select_ids();
    ids.set_first(run.FreshId());
    ids.set_second(run.FreshId());
  }
}

proto::TransformationAddFunction AsLivesafe(PassRun& run, const Draft& draft,
                                            proto::TransformationAddFunction step) {
  step.set_is_livesafe(true);
  step.set_relevant_constants(true);
  const Type result = run.module().type(draft.function().definition().type_id());
  for (Inst inst : draft.instructions()) {
    if (inst.Is(Op::OpLoopMerge)) PlanLimiter(run, draft, inst.block(), step);
    if (inst.IsAccessChain()) PlanClamps(run, draft, inst, step);
    if (inst.Is(Op::OpUnreachable) && !result.is_void()) {
      step.set_kill_unreachable_return_value_id(Zero(run, result).id());
    }
  }
  return step;
}

Function Donation::Add(Function donor_function) {
  if (functions.try_emplace(donor_function.id()).second && donor_function.entry()) {
    Draft draft(run.context());
    if (!Drafter(*this, draft).Fill(donor_function)) return run.module().function(0);
    proto::TransformationAddFunction step;
    for (Inst inst : draft.instructions()) *step.add_instruction() = Encode(inst.Copy());
    if ((is_livesafe && run.Try(AsLivesafe(run, draft, step))) || run.Try(step)) {
      functions[donor_function.id()] = draft.function().id();
    }
  }
  return run.module().function(functions[donor_function.id()]);
}

}  // namespace

Function Donate(PassRun& run, Function donor_function, bool is_livesafe) {
  const uint64_t most = std::min(run.allowance().donated, kLargestDonation);
  Donation donation = {run, is_livesafe, most};
  const Function function = donation.Add(donor_function);
  run.allowance().donated -= most - donation.spare_instructions;
  return function;
}

}  // namespace morph
