#include "testing/planted/shader.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

namespace morph::planted {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;

bool IsLiteral(const Inst& inst, size_t i) {
  if (inst.op >= Op::OpGroupNonUniformIAdd && inst.op <= Op::OpGroupNonUniformLogicalXor)
    return i == 1;
  switch (inst.op) {
    case Op::OpLine:
      return true;
    case Op::OpVariable:
      return i == 0;
    case Op::OpExtInst:
    case Op::OpGroupNonUniformBallotBitCount:
      return i == 1;
    case Op::OpLoad:
    case Op::OpArrayLength:
    case Op::OpCompositeExtract:
    case Op::OpSelectionMerge:
      return i >= 1;
    case Op::OpStore:
    case Op::OpCopyMemory:
    case Op::OpCompositeInsert:
    case Op::OpVectorShuffle:
    case Op::OpLoopMerge:
    case Op::OpSwitch:
      return i >= 2;
    case Op::OpBranchConditional:
      return i >= 3;
    default:
      return false;
  }
}

bool HasResult(Op op) {
  bool has_result = false, has_type = false;
  spv::HasResultAndType(op, &has_result, &has_type);
  return has_result;
}

std::vector<uint32_t> DeclarationKey(Op op, Id type, const std::vector<uint32_t>& args) {
  std::vector<uint32_t> key = {static_cast<uint32_t>(op), type};
  key.insert(key.end(), args.begin(), args.end());
  return key;
}

const std::vector<Inst*>& ListOf(const std::unordered_map<Id, std::vector<Inst*>>& lists, Id id) {
  static const std::vector<Inst*> kNone;
  const auto found = lists.find(id);
  return found == lists.end() ? kNone : found->second;
}

// Calls `enter` and `leave` on each block that `next` leads to, depth first and without recursion.
template <typename Next, typename Enter, typename Leave>
void Walk(Block* root, Next next, Enter enter, Leave leave) {
  std::vector<std::pair<Block*, size_t>> stack;
  if (enter(root)) stack.emplace_back(root, 0);
  while (!stack.empty()) {
    auto& [block, done] = stack.back();
    if (done == next(block).size()) {
      leave(block);
      stack.pop_back();
    } else if (Block* child = next(block)[done++]; enter(child)) {
      stack.emplace_back(child, 0);
    }
  }
}

}  // namespace

std::unique_ptr<Shader> Shader::Parse(const std::vector<uint32_t>& words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) return nullptr;
  std::unique_ptr<Shader> shader(new Shader);
  shader->header_.assign(words.data(), words.data() + kHeaderWords);
  shader->definitions_.reserve(words.size() / 4);
  for (size_t at = kHeaderWords; at < words.size();) {
    Inst inst;
    inst.op = static_cast<Op>(words[at] & spv::OpCodeMask);
    bool has_result = false, has_type = false;
    spv::HasResultAndType(inst.op, &has_result, &has_type);
    const size_t end = at + (words[at] >> spv::WordCountShift);
    if (end > words.size() || end < at + 1 + has_result + has_type) return nullptr;
    ++at;
    if (has_type) inst.type = words[at++];
    if (has_result) inst.id = words[at++];
    inst.args.assign(words.data() + at, words.data() + end);
    inst.position = shader->positions_.size();
    shader->Add(shader->instructions_.end(), std::move(inst));
    shader->positions_.push_back(std::prev(shader->instructions_.end()));
    at = end;
  }
  shader->positions_.push_back(shader->instructions_.end());
  shader->Index();
  return shader;
}

std::vector<uint32_t> Shader::Write() const {
  std::vector<uint32_t> words = header_;
  for (const Inst& inst : instructions_) {
    if (inst.Is(Op::OpNop)) continue;
    const size_t start = words.size();
    words.push_back(static_cast<uint32_t>(inst.op));
    if (inst.type != 0) words.push_back(inst.type);
    if (inst.id != 0) words.push_back(inst.id);
    words.insert(words.end(), inst.args.begin(), inst.args.end());
    words[start] |= static_cast<uint32_t>(words.size() - start) << spv::WordCountShift;
  }
  return words;
}

Inst& Shader::Add(Position before, Inst inst) {
  Inst& added = *instructions_.insert(before, std::move(inst));
  if (added.id != 0) definitions_[added.id] = &added;
  return added;
}

void Shader::Index() {
  static constexpr char kGlsl[] = "GLSL.std.450";
  Block* block = nullptr;
  for (Inst& inst : instructions_) {
    if (inst.Is(Op::OpFunction)) {
      functions_.emplace_back().definition = &inst;
      functions_by_id_[inst.id] = &functions_.back();
    } else if (functions_.empty()) {
      globals_.push_back(&inst);
      if (inst.Is(Op::OpCapability)) capabilities_.push_back(spv::Capability{inst.arg(0)});
      if (inst.Is(Op::OpEntryPoint)) entry_points_.push_back(&inst);
      if (inst.Is(Op::OpDecorate, Op::OpMemberDecorate)) decorations_[inst.arg(0)].push_back(&inst);
      if (inst.Is(Op::OpExtInstImport) && inst.args.size() * 4 >= sizeof(kGlsl) &&
          std::memcmp(inst.args.data(), kGlsl, sizeof(kGlsl)) == 0) {
        glsl_imports_.push_back(inst.id);
      }
    } else if (inst.Is(Op::OpFunctionParameter)) {
      functions_.back().parameters.push_back(&inst);
    } else if (inst.Is(Op::OpLabel)) {
      inst.block = block = &blocks_.emplace_back();
      block->id = inst.id;
      block->function = &functions_.back();
      block->function->blocks.push_back(block);
    } else if (inst.Is(Op::OpFunctionEnd)) {
      block = nullptr;
    } else if (block != nullptr && !inst.Is(Op::OpLine, Op::OpNoLine)) {
      inst.block = block;
      code_.push_back(&inst);
      block->code.push_back(&inst);
      if (inst.Is(Op::OpPhi)) block->phis.push_back(&inst);
      if (inst.Is(Op::OpSelectionMerge, Op::OpLoopMerge)) block->merge = &inst;
      if (inst.Is(Op::OpCopyObject)) copy_sources_[inst.id] = Source(inst.arg(0)).id;
      NoteUses(inst);
    }
  }
  for (Block& each : blocks_) Connect(each);
  for (const Function& function : functions_) FindDominators(function);
}

void Shader::NoteUses(Inst& inst) {
  for (size_t i = 0; i < inst.args.size(); ++i) {
    if (IsLiteral(inst, i)) continue;
    std::vector<Inst*>& users = users_[inst.args[i]];
    if (users.empty() || users.back() != &inst) users.push_back(&inst);
  }
}

void Shader::Connect(Block& block) {
  if (block.code.empty()) return;
  const auto connect = [&](Id label) {
    Block* target = BlockOf(label);
    if (target == nullptr) return;
    if (!target->predecessors.empty() && target->predecessors.back() == &block) return;
    target->predecessors.push_back(&block);
    block.successors.push_back(target);
  };
  const Inst& last = block.terminator();
  if (last.Is(Op::OpBranch)) connect(last.arg(0));
  if (last.Is(Op::OpBranchConditional, Op::OpSwitch)) connect(last.arg(1));
  if (last.Is(Op::OpBranchConditional)) connect(last.arg(2));
  for (const Case& each : CasesOf(*this, last)) connect(each.target);
  if (block.merge == nullptr) return;
  if (Block* merge = BlockOf(block.merge->arg(0))) merge->merge_of = &block;
  if (!block.IsLoopHeader()) return;
  if (Block* target = BlockOf(block.merge->arg(1))) target->continue_of = &block;
}

// The iterative algorithm of Cooper, Harvey and Kennedy. Until the last walk, `leave` holds a
// block's number in postorder.
void Shader::FindDominators(const Function& function) {
  if (function.blocks.empty()) return;
  Block* entry = function.blocks.front();
  std::vector<Block*> postorder;
  Walk(
      entry, [](Block* block) -> auto& { return block->successors; },
      [](Block* block) { return std::exchange(block->enter, 1) == 0; },
      [&](Block* block) {
        block->leave = postorder.size();
        postorder.push_back(block);
      });
  postorder.pop_back();
  for (bool changed = true; changed;) {
    changed = false;
    for (Block* block : std::views::reverse(postorder)) {
      Block* common = nullptr;
      for (Block* other : block->predecessors) {
        if (other != entry && other->dominator == nullptr) continue;
        if (common == nullptr) common = other;
        while (common != other) {
          Block*& lower = common->leave < other->leave ? common : other;
          lower = lower->dominator;
        }
      }
      changed |= std::exchange(block->dominator, common) != common;
    }
  }
  std::unordered_map<Block*, std::vector<Block*>> children;
  for (Block* block : postorder) children[block->dominator].push_back(block);
  Walk(
      entry, [&](Block* block) -> auto& { return children[block]; },
      [&](Block* block) {
        block->enter = ++dominator_clock_;
        return true;
      },
      [&](Block* block) { block->leave = ++dominator_clock_; });
}

bool Shader::Has(spv::Capability capability) const {
  return std::ranges::find(capabilities_, capability) != capabilities_.end();
}

const Inst& Shader::Def(Id id) const {
  static const Inst kNothing;
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? kNothing : *found->second;
}

// Copies that a fault has just made are not looked through, so that its edits do not cascade.
const Inst& Shader::Source(Id id) const {
  const Inst& inst = Def(id);
  if (!inst.Is(Op::OpCopyObject)) return inst;
  const auto found = copy_sources_.find(id);
  return found == copy_sources_.end() || found->second == 0 ? inst : Def(found->second);
}

Function* Shader::FunctionOf(Id id) const {
  const auto found = functions_by_id_.find(id);
  return found == functions_by_id_.end() ? nullptr : found->second;
}

const std::vector<Inst*>& Shader::Users(Id id) const { return ListOf(users_, id); }

GLSLstd450 Shader::Glsl(const Inst& inst) const {
  if (!inst.Is(Op::OpExtInst) || std::ranges::count(glsl_imports_, inst.arg(0)) == 0)
    return GLSLstd450Bad;
  return static_cast<GLSLstd450>(inst.arg(1));
}

Access Shader::AccessOf(Id pointer) const {
  Access access = {.root = &Source(pointer), .indices = {}};
  while (access.root->Is(Op::OpAccessChain, Op::OpInBoundsAccessChain)) {
    const Inst& chain = *access.root;
    access.indices.insert(access.indices.begin(), chain.args.begin() + 1, chain.args.end());
    access.root = &Source(chain.arg(0));
    // Unreachable code may be circular.
    if (access.root->position >= chain.position) break;
  }
  return access;
}

bool Shader::Dominates(const Block& a, const Block& b) {
  return a.enter != 0 && a.enter <= b.enter && b.leave <= a.leave;
}

bool Shader::IsAvailable(Id value, const Inst& user) const {
  const Inst& inst = Def(value);
  if (inst.type == 0 || user.block == nullptr) return false;
  if (inst.Is(Op::OpFunctionParameter))
    return std::ranges::count(user.block->function->parameters, &inst) != 0;
  if (inst.block == nullptr) return true;
  if (inst.block != user.block) return Dominates(*inst.block, *user.block);
  return inst.position < user.position;
}

std::optional<uint32_t> Shader::Decoration(Id id, spv::Decoration decoration) const {
  for (const Inst* inst : ListOf(decorations_, id)) {
    if (inst->Is(Op::OpDecorate) && spv::Decoration{inst->arg(1)} == decoration)
      return inst->arg(2);
  }
  return std::nullopt;
}

std::optional<uint32_t> Shader::MemberDecoration(Id id, uint32_t member,
                                                 spv::Decoration decoration) const {
  for (const Inst* inst : ListOf(decorations_, id)) {
    if (inst->Is(Op::OpMemberDecorate) && inst->arg(1) == member &&
        spv::Decoration{inst->arg(2)} == decoration) {
      return inst->arg(3);
    }
  }
  return std::nullopt;
}

const Inst& Shader::TypeOf(Id id) const {
  const Inst& inst = Def(id);
  return inst.type == 0 ? inst : Def(inst.type);
}

Shape Shader::ShapeOf(Id id) const {
  const Inst& type = TypeOf(id);
  const bool is_vector = type.Is(Op::OpTypeVector);
  const Inst& scalar = is_vector ? Def(type.arg(0)) : type;
  if (!scalar.Is(Op::OpTypeBool, Op::OpTypeInt, Op::OpTypeFloat)) return {};
  return {.kind = scalar.op,
          .scalar = scalar.id,
          .width = scalar.Is(Op::OpTypeBool) ? 1 : scalar.arg(0),
          .lanes = is_vector ? type.arg(1) : 1,
          .is_signed = scalar.Is(Op::OpTypeInt) && scalar.arg(1) != 0};
}

const Inst& Shader::Pointee(Id id) const {
  const Inst& type = TypeOf(id);
  return Def(type.Is(Op::OpTypePointer) ? type.arg(1) : 0);
}

spv::StorageClass Shader::StorageOf(Id id) const {
  const Inst& type = TypeOf(id);
  return type.Is(Op::OpTypePointer) ? spv::StorageClass{type.arg(0)} : spv::StorageClass::Max;
}

Id Shader::MemberType(Id id, uint32_t index) const {
  const Inst& type = TypeOf(id);
  if (type.Is(Op::OpTypeStruct)) return type.arg(index);
  const bool is_uniform =
      type.Is(Op::OpTypeVector, Op::OpTypeMatrix, Op::OpTypeArray, Op::OpTypeRuntimeArray);
  return is_uniform ? type.arg(0) : 0;
}

uint32_t Shader::MemberCount(Id id) const {
  const Inst& type = TypeOf(id);
  if (type.Is(Op::OpTypeStruct)) return static_cast<uint32_t>(type.args.size());
  if (type.Is(Op::OpTypeArray)) return static_cast<uint32_t>(Bits(type.arg(1)).value_or(0));
  return type.Is(Op::OpTypeVector, Op::OpTypeMatrix) ? type.arg(1) : 0;
}

bool Shader::HasArithmetic(Id id) const {
  const Shape shape = ShapeOf(id);
  if (shape.width == 8) return shape.IsInt() && Has(spv::Capability::Int8);
  if (shape.width == 16)
    return Has(shape.IsInt() ? spv::Capability::Int16 : spv::Capability::Float16);
  return shape.lanes != 0;
}

bool Shader::IsConstant(Id id) const {
  return Source(id).Is(Op::OpConstant, Op::OpConstantTrue, Op::OpConstantFalse,
                       Op::OpConstantComposite, Op::OpConstantNull);
}

std::vector<uint64_t> Shader::Lanes(Id id) const {
  if (!IsConstant(id)) return {};
  const Inst& inst = Source(id);
  const Shape shape = ShapeOf(id);
  if (shape.lanes == 0) return {};
  if (!inst.Is(Op::OpConstantComposite)) {
    const uint64_t bits =
        inst.Is(Op::OpConstantTrue) ? 1 : inst.arg(0) | uint64_t{inst.arg(1)} << 32;
    return std::vector<uint64_t>(shape.lanes, bits & shape.Mask());
  }
  std::vector<uint64_t> lanes;
  for (Id member : inst.args) {
    const std::vector<uint64_t> lane = Lanes(member);
    if (lane.empty()) return {};
    lanes.push_back(lane[0]);
  }
  return lanes;
}

std::optional<uint64_t> Shader::Bits(Id id) const {
  const std::vector<uint64_t> lanes = Lanes(id);
  if (lanes.empty() || std::ranges::count(lanes, lanes[0]) != std::ssize(lanes))
    return std::nullopt;
  return lanes[0];
}

Id Shader::VectorOf(Id scalar, uint32_t lanes) {
  return lanes == 1 ? scalar : Declare(Op::OpTypeVector, 0, {scalar, lanes});
}

Id Shader::BoolType(uint32_t lanes) { return VectorOf(Declare(Op::OpTypeBool, 0, {}), lanes); }

Id Shader::IntType(uint32_t width, bool is_signed, uint32_t lanes) {
  return VectorOf(Declare(Op::OpTypeInt, 0, {width, is_signed ? 1U : 0U}), lanes);
}

Id Shader::FloatType(uint32_t width, uint32_t lanes) {
  return VectorOf(Declare(Op::OpTypeFloat, 0, {width}), lanes);
}

Id Shader::Constant(Id type, uint64_t bits_of_every_lane) {
  return ConstantFromLanes(type, std::vector<uint64_t>(ShapeOf(type).lanes, bits_of_every_lane));
}

Id Shader::ConstantFromLanes(Id type, const std::vector<uint64_t>& lanes) {
  const Shape shape = ShapeOf(type);
  std::vector<Id> members;
  for (uint64_t bits : lanes) {
    bits = shape.is_signed ? static_cast<uint64_t>(shape.SignExtend(bits)) : bits & shape.Mask();
    std::vector<uint32_t> words = {static_cast<uint32_t>(bits)};
    if (shape.width > 32) words.push_back(static_cast<uint32_t>(bits >> 32));
    members.push_back(shape.IsBool() ? Declare(bits != 0 ? Op::OpConstantTrue : Op::OpConstantFalse,
                                               shape.scalar, {})
                                     : Declare(Op::OpConstant, shape.scalar, std::move(words)));
  }
  return shape.lanes == 1 ? members.at(0) : Declare(Op::OpConstantComposite, type, members);
}

Id Shader::Declare(Op op, Id type, std::vector<uint32_t> args) {
  if (declarations_.empty()) {
    for (const Inst* inst : globals_) {
      if (inst->id != 0 && (inst->type == 0 || !decorations_.contains(inst->id)))
        declarations_.emplace(DeclarationKey(inst->op, inst->type, inst->args), inst->id);
    }
  }
  Id& id = declarations_[DeclarationKey(op, type, args)];
  // A fault may have edited the declaration since it was listed.
  if (!Def(id).Is(op) || Def(id).args != args) id = AddGlobal(op, type, std::move(args));
  return id;
}

Id Shader::AddPrivateVariable(Id pointee, Id initializer) {
  constexpr auto kPrivate = static_cast<uint32_t>(spv::StorageClass::Private);
  const Id type = Declare(Op::OpTypePointer, 0, {kPrivate, pointee});
  const Id id = AddGlobal(Op::OpVariable, type, {kPrivate, initializer});
  if (version() >= 0x10400) {
    for (Inst* entry_point : entry_points_) entry_point->args.push_back(id);
  }
  return id;
}

Id Shader::AddGlobal(Op op, Id type, std::vector<uint32_t> args) {
  const Id id = header_[kBoundWord]++;
  Add(positions_[globals_.size()], {op, type, id, std::move(args), nullptr, globals_.size()});
  return id;
}

Id Shader::Insert(const Inst& place, Op op, Id type, std::vector<uint32_t> args) {
  Block* block = place.block;
  const bool has_merge = block->merge != nullptr && &place == &block->terminator();
  const size_t position = has_merge ? block->merge->position : place.position;
  const Id id = HasResult(op) ? header_[kBoundWord]++ : 0;
  Add(positions_[position], {op, type, id, std::move(args), block, position});
  return id;
}

void Shader::Rewrite(Inst& inst, Op op, std::vector<uint32_t> args) {
  inst.op = op;
  inst.args = std::move(args);
  for (Inst* decoration : ListOf(decorations_, inst.id)) {
    switch (spv::Decoration{decoration->arg(1)}) {
      case spv::Decoration::NoSignedWrap:
      case spv::Decoration::NoUnsignedWrap:
      case spv::Decoration::NoContraction:
      case spv::Decoration::FPRoundingMode:
      case spv::Decoration::FPFastMathMode:
      case spv::Decoration::SpecId:
        Remove(*decoration);
        break;
      default:
        break;
    }
  }
}

void Shader::Forward(Inst& inst, Id value) {
  Rewrite(inst, Def(value).type == inst.type ? Op::OpCopyObject : Op::OpBitcast, {value});
}

void Shader::Remove(Inst& inst) {
  inst.op = Op::OpNop;
  inst.args.clear();
}

std::vector<Case> CasesOf(const Shader& shader, const Inst& op_switch) {
  if (!op_switch.Is(Op::OpSwitch)) return {};
  const Shape shape = shader.ShapeOf(op_switch.arg(0));
  const size_t words = shape.width > 32 ? 2 : 1;
  std::vector<Case> cases;
  for (size_t at = 2; at + words < op_switch.args.size(); at += words + 1) {
    const uint64_t literal = op_switch.args[at] | uint64_t{op_switch.args[at + 1]} << 32;
    cases.push_back({literal & shape.Mask(), op_switch.args[at + words], at});
  }
  return cases;
}

Id Incoming(const Inst& phi, const Block& from) {
  for (size_t i = 0; i + 1 < phi.args.size(); i += 2) {
    if (phi.args[i + 1] == from.id) return phi.args[i];
  }
  return 0;
}

}  // namespace morph::planted
