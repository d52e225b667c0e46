#include "execution/interpreter/decoder.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "core/ir/structured_order.h"
#include "execution/descriptor_heaps.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/invocation.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

using spv::ExecutionMode;

// Far more than any driver allows.
constexpr uint64_t kMaxWorkgroupInvocations = 1 << 16;

Program EmptyProgram(const Shader& shader) {
  absl::StatusOr<Module> module = ParseWithHeapsAsArrays(shader.words);
  if (!module.ok()) BadCase(absl::StrCat("a shader is not SPIR-V: ", module.status().message()));
  Program program = {.module = std::make_unique<Module>(*std::move(module)), .stage = shader.stage};
  program.values.resize(program.module->id_bound());
  return program;
}

// Its edge does a phi's work.
bool DoesNothingItself(Inst inst) {
  if (inst.Is(Op::OpExtInst, Op::OpExtInstWithForwardRefsKHR)) {
    const std::string set = inst.operand(at::OpExtInst::kSet).StringAt(at::OpExtInstImport::kName);
    return set.starts_with("NonSemantic.") || set.find("DebugInfo") != std::string::npos;
  }
  return inst.Is(Op::OpNop, Op::OpLine, Op::OpNoLine, Op::OpSelectionMerge, Op::OpLoopMerge,
                 Op::OpPhi, Op::OpUndef, Op::OpPoisonKHR, Op::OpBeginInvocationInterlockEXT,
                 Op::OpEndInvocationInterlockEXT);
}

// The literal is the label. Counting costs no step, so that it does not change how a run ends.
void CountBlock(const Instruction& op, Invocation& self) {
  self.budget->TakeBackStep();
  if (!self.is_helper) ++self.stage->machine().state().block_counts[op.literal];
}

void HaltHere(const Instruction& op, Invocation& self) {
  throw Halt(self.program->halts[op.literal]);
}

}  // namespace

void IsDoneInDecoding(const Instruction&, Invocation&) {}

Program Decode(const DecoderInput& input, Budget& budget) { return Decoder(input, budget).Run(); }

Decoder::Decoder(const DecoderInput& input, Budget& budget)
    : shader_(input.shader),
      descriptors_(input.descriptors),
      freedoms_(input.freedoms),
      origins_(input.origins),
      budget_(budget),
      program_(EmptyProgram(shader_)),
      module_(*program_.module),
      types_(module_),
      entry_point_(module_.none()),
      has_relaxed_precision_(HasRelaxedPrecision(module_)),
      tracks_paths_(module_.Has(spv::Capability::GroupNonUniform) ||
                    module_.Has(spv::Capability::CooperativeMatrixKHR)),
      counts_blocks_(input.counts_blocks) {
  program_.device_buffers = input.device_buffers;
  program_.variables.resize(1 + input.device_buffers, {spv::StorageClass::PhysicalStorageBuffer});
  program_.variables[0] = {};
}

Program Decoder::Run() && {
  FindEntryPoint();
  ReadExecutionModes();
  DeclareGlobals();
  ReadWorkgroupSize();
  DeclareInterface();
  DecodeFunction(module_.function(program_.entry_function));
  // Decoding a callee finds more calls.
  for (size_t done = 0; done < calls_.size();) {
    const Function callee = calls_[done++].second;
    if (!starts_.contains(callee.id())) DecodeFunction(callee);
  }
  Link();
  return std::move(program_);
}

void Decoder::FindEntryPoint() {
  for (Inst entry : module_.EntryPoints()) {
    if (entry.word(at::OpEntryPoint::kExecutionModel) == static_cast<uint32_t>(shader_.stage) &&
        entry.StringAt(at::OpEntryPoint::kName) == shader_.entry_point) {
      entry_point_ = entry;
    }
  }
  program_.entry_function = entry_point_.word(at::OpEntryPoint::kEntryPoint);
  if (!module_.function(program_.entry_function).entry()) {
    BadCase(absl::StrCat("the module has no ", spv::ExecutionModelToString(shader_.stage),
                         " entry point named \"", shader_.entry_point, "\""));
  }
}

void Decoder::ReadExecutionModes() {
  for (Use use : module_.def(program_.entry_function).annotations()) {
    const Inst inst = use.user();
    if (!inst.Is(Op::OpExecutionMode, Op::OpExecutionModeId)) continue;
    if (float_controls_.Read(inst)) continue;
    switch (const auto mode = static_cast<ExecutionMode>(inst.word(at::OpExecutionMode::kMode))) {
      case ExecutionMode::MaximallyReconvergesKHR:
        program_.reconverges_maximally = true;
        break;
      case ExecutionMode::QuadDerivativesKHR:
        program_.has_quad_derivatives = true;
        break;
      case ExecutionMode::EarlyFragmentTests:
        program_.tests_early = true;
        break;
      case ExecutionMode::EarlyAndLateFragmentTestsAMD:
        program_.tests_early_and_late = true;
        break;
      case ExecutionMode::DepthReplacing:
        program_.replaces_depth = true;
        break;
      case ExecutionMode::DepthGreater:
        program_.depth_promise = CompareOp::kGreaterOrEqual;
        break;
      case ExecutionMode::DepthLess:
        program_.depth_promise = CompareOp::kLessOrEqual;
        break;
      case ExecutionMode::DepthUnchanged:
        program_.depth_promise = CompareOp::kEqual;
        break;
      case ExecutionMode::OutputVertices:
        program_.output_vertices = inst.word(at::OpExecutionMode::kMode + 1);
        break;
      case ExecutionMode::OutputPrimitivesEXT:
        program_.output_primitives = inst.word(at::OpExecutionMode::kMode + 1);
        break;
      case ExecutionMode::Invocations:
        program_.invocations_per_primitive =
            std::max(inst.word(at::OpExecutionMode::kMode + 1), 1U);
        break;
      case ExecutionMode::Quads:
      case ExecutionMode::Isolines:
        program_.tessellated_shape =
            static_cast<ExecutionMode>(inst.word(at::OpExecutionMode::kMode));
        break;
      case ExecutionMode::OutputPoints:
        program_.emits_points = true;
        break;
      // An interlock orders only the fragments of one pixel. We report a race between those too.
      case ExecutionMode::PixelInterlockOrderedEXT:
      case ExecutionMode::PixelInterlockUnorderedEXT:
      case ExecutionMode::SampleInterlockOrderedEXT:
      case ExecutionMode::SampleInterlockUnorderedEXT:
      // These concern the fixed stages before and after a lone one.
      case ExecutionMode::SpacingEqual:
      case ExecutionMode::SpacingFractionalEven:
      case ExecutionMode::SpacingFractionalOdd:
      case ExecutionMode::VertexOrderCw:
      case ExecutionMode::VertexOrderCcw:
      case ExecutionMode::PointMode:
      case ExecutionMode::Xfb:
      case ExecutionMode::InputPoints:
      case ExecutionMode::InputLines:
      case ExecutionMode::InputLinesAdjacency:
      case ExecutionMode::Triangles:
      case ExecutionMode::InputTrianglesAdjacency:
      case ExecutionMode::OutputLineStrip:
      case ExecutionMode::OutputTriangleStrip:
      case ExecutionMode::OutputLinesEXT:
      case ExecutionMode::OutputTrianglesEXT:
      // These are read elsewhere, ask for what we do anyway, or concern tests that a draw lacks.
      case ExecutionMode::LocalSize:
      case ExecutionMode::LocalSizeId:
      case ExecutionMode::ArithmeticPoisonKHR:
      case ExecutionMode::OriginUpperLeft:
      case ExecutionMode::SubgroupUniformControlFlowKHR:
      case ExecutionMode::RequireFullQuadsKHR:
      case ExecutionMode::PostDepthCoverage:
      case ExecutionMode::StencilRefReplacingEXT:
        break;
      default:
        Unsupported(absl::StrCat("the execution mode ", spv::ExecutionModeToString(mode)));
    }
  }
}

void Decoder::ReadWorkgroupSize() {
  if (!program_.has_workgroups()) return;
  std::array<uint32_t, 3>& size = program_.workgroup_size;
  if (shader_.stage == spv::ExecutionModel::TessellationControl) {
    if (program_.output_vertices == 0) Unsupported("a patch whose size another stage gives");
    size[0] = program_.output_vertices;
  }
  for (Use use : module_.def(program_.entry_function).annotations()) {
    const Inst inst = use.user();
    if (!inst.Is(Op::OpExecutionMode, Op::OpExecutionModeId)) continue;
    const auto mode = static_cast<ExecutionMode>(inst.word(at::OpExecutionMode::kMode));
    for (uint32_t i = 0; i < size.size(); ++i) {
      const uint32_t position = at::OpExecutionMode::kMode + 1 + i;
      if (mode == ExecutionMode::LocalSize) size[i] = inst.word(position);
      if (mode == ExecutionMode::LocalSizeId) {
        size[i] = ConstantBits(inst.operand(position)).value_or(0);
      }
    }
  }
  for (Inst inst : module_.globals()) {
    if (shader_.stage == spv::ExecutionModel::TessellationControl) break;
    if (!inst.IsConstant() || FindDecoration(inst, spv::Decoration::BuiltIn) !=
                                  static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      continue;
    }
    const Value value = ValueOf(inst);
    for (uint32_t i = 0; i < size.size() && i < value.count; ++i) {
      size[i] = program_.registers[value.slot + i].bits;
    }
  }
  uint64_t invocations = 1;
  for (uint32_t extent : size) {
    invocations *= extent;
    if (invocations == 0) BadCase("the workgroup size is 0");
    if (invocations > kMaxWorkgroupInvocations) {
      Unsupported(absl::StrCat("workgroups of more than ", kMaxWorkgroupInvocations));
    }
  }
}

Value Decoder::Temporary(uint32_t cells) {
  // Even a value with no cells has a slot of its own.
  const uint32_t size = std::max(cells, 1u);
  budget_.Allocate(uint64_t{size} * sizeof(Cell));
  const Value value = {.slot = static_cast<uint32_t>(program_.registers.size()), .count = cells};
  program_.registers.resize(program_.registers.size() + size, kUndefinedCell);
  return value;
}

Value Decoder::Temporary(Type type) {
  const Shape& shape = types_[type];
  if (!shape.unsupported.empty()) Unsupported(shape.unsupported);
  Value value = {Temporary(shape.cells).slot, shape.cells, shape.width, shape.rows, shape.is_float};
  if (type.is_struct()) value.last_width = types_[type.component(shape.length - 1)].width;
  return value;
}

Value Decoder::ValueOf(Inst inst) {
  if (const auto found = undecodable_constants_.find(inst.id());
      found != undecodable_constants_.end()) {
    throw Halt(found->second);
  }
  Value& value = program_.values[inst.id()];
  if (value.slot != 0) return value;
  value = inst.IsVariable() ? DeclareVariable(inst) : Temporary(inst.type());
  if (inst.Is(Op::OpUndef, Op::OpPoisonKHR)) {
    const Cell cell = inst.Is(Op::OpUndef) ? kUndefinedCell : kPoisonCell;
    std::fill_n(&program_.registers[value.slot], value.count,
                WithOrigin(cell, origins_ != nullptr ? origins_->Number(inst) : 0));
  }
  return value;
}

void Decoder::DecodeFunction(Function function) {
  starts_[function.id()] = program_.code.size();
  std::vector<Id> loop_merges;
  loop_ = 0;
  for (Block block : StructuredOrder(function)) {
    const uint32_t start = program_.code.size();
    starts_[block.id()] = start;
    if (!loop_merges.empty() && loop_merges.back() == block.id()) {
      loop_merges.pop_back();
      loop_ = program_.loops[loop_].parent;
    }
    if (block.is_loop_header()) {
      loop_merges.push_back(block.merge().word(at::OpLoopMerge::kMergeBlock));
      const uint32_t counter = loop_counters_[block.id()] = Temporary(1).slot;
      program_.loops.push_back({.parent = loop_, .header = start, .counter = counter});
      loop_ = program_.loops.size() - 1;
    }
    StartBlock(block);
    for (Inst inst : block.instructions()) {
      if (!DoesNothingItself(inst)) DecodeOrDefer(inst);
    }
  }
}

void Decoder::StartBlock(Block block) {
  source_ = block.label().index();
  if (counts_blocks_) {
    Instruction count = Step(CountBlock);
    count.literal = block.id();
    Emit(count);
  }
  if (tracks_paths_) TrackPathInto(block);
  if (!has_relaxed_precision_) return;
  const Function function = block.function();
  for (Inst inst : block == function.entry() ? function.Parameters() : block.Phis()) {
    if (!types_[inst.type()].unsupported.empty()) continue;
    source_ = inst.index();
    EmitRelaxation(*this, inst);
  }
}

void Decoder::DecodeOrDefer(Inst inst) {
  source_ = inst.index();
  try {
    if (tracks_paths_) TrackPathBefore(inst);
    EmitUniformityChecks(*this, inst);
    EmitAddressChecks(*this, inst);
    const Operation operation = {inst, inst.opcode(), semantics::FirstOperand(inst.opcode()),
                                 semantics::Opcode::Of(inst).function};
    const Instruction op = DecodeOperation(operation);
    if (op.run != IsDoneInDecoding) Emit(op);
    EmitAddressArithmetic(*this, inst, op);
    EmitElementChecks(*this, inst);
    if (tracks_paths_) TrackPathAfter(inst);
    if (has_relaxed_precision_) EmitRelaxation(*this, operation, op);
  } catch (Halt& halt) {
    Instruction op = Step(HaltHere);
    op.literal = program_.halts.size();
    Emit(op);
    program_.halts.push_back(std::move(halt));
  }
}

Instruction Decoder::DecodeOperation(const Operation& operation) {
  Instruction op;
  if (operation.inst.IsValue()) op.result = ValueOf(operation.inst);
  for (uint32_t i = 0; i < op.in.size(); ++i) {
    if (operation.operand(i).IsValue()) op.in[i] = ValueOf(operation.operand(i));
  }
  op.floats = float_controls_.RulesFor(operation.key(), operation.inst, op);
  for (Family family : kFamilies) {
    op.run = family(*this, operation, op);
    if (op.run != nullptr) return op;
  }
  Unsupported(spv::OpToString(operation.opcode));
}

void Decoder::Emit(const Instruction& instruction) {
  Instruction& op = program_.code.emplace_back(instruction);
  if (op.run == kCopyObject && op.result.count == 1) op.run = kCopyScalar;
  op.source = source_;
  op.loop = loop_;
  program_.has_group_instructions |= op.scope != Scope::kInvocation;
  if (op.scope == Scope::kSubgroup) DependOnSubgroups(Inst(module_, source_));
}

void Decoder::DependOnSubgroups(Inst inst) {
  if (program_.subgroup_user == 0) program_.subgroup_user = inst.index();
}

void Decoder::AddEdge(Block from, Block to, uint64_t selector) {
  std::vector<Move> moves;
  // Phis read before any of them writes, which matters if one reads another.
  std::vector<Move> reads;
  for (Inst phi : to.Phis()) {
    // A value that we cannot hold halts the run where it is used.
    if (!types_[phi.type()].unsupported.empty()) continue;
    for (uint32_t i = 0; i + 1 < phi.word_count(); i += 2) {
      if (phi.word(i + 1) != from.id()) continue;
      const Inst incoming = phi.operand(i);
      Value source = AsChosen(*this, phi, incoming);
      if (incoming.Is(Op::OpPhi) && incoming.block() == to) {
        reads.push_back({Temporary(source.count).slot, source.slot, source.count});
        source.slot = reads.back().to;
      }
      moves.push_back({ValueOf(phi).slot, source.slot, source.count});
    }
  }
  moves.insert(moves.begin(), reads.begin(), reads.end());
  program_.edges.push_back({.label = to.id(),
                            .moves = Append(program_.moves, moves),
                            .is_back_edge = starts_.contains(to.id()),
                            .selector = selector});
}

void Decoder::AddCall(Function callee) {
  if (!callee.entry()) Unsupported("imported functions");
  calls_.emplace_back(program_.code.size(), callee);
}

void Decoder::Link() {
  for (Edge& edge : program_.edges) {
    edge.target = starts_[edge.label];
    const auto counter = loop_counters_.find(edge.label);
    if (counter != loop_counters_.end()) edge.counter = counter->second;
  }
  for (const auto& [call, callee] : calls_) program_.code[call].literal = starts_[callee.id()];
}

}  // namespace morph::interpreter
