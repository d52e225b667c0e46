#include "passes/functions/donation/donor_globals.h"

#include <cstdint>

#include "core/rules/instruction_types.h"
#include "core/rules/raw_instructions.h"
#include "passes/services.h"
#include "proto/declarations.pb.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using spv::StorageClass;

// Drivers are slow to compile large private arrays, and every part of a constant is a step.
constexpr uint32_t kLongestArray = 8;
constexpr uint32_t kMostMembers = 16;
constexpr uint32_t kDeepestType = 6;

uint64_t ConvertedBits(Inst donor_constant, Type type) {
  const uint32_t width = donor_constant.type().width();
  const uint64_t bits =
      donor_constant.word(0) | (width > 32 ? uint64_t{donor_constant.word(1)} << 32 : 0);
  if (!type.is_float() || type.width() == width || bits == 0) return bits;
  // Any number will do, and this one is exact on every machine.
  return BitsOfOne(type);
}

}  // namespace

Type DonorGlobals::TypeFor(Type donor_type, uint32_t depth) {
  if (!stand_ins_.contains(donor_type.id())) {
    const Type type = depth > kDeepestType ? run_.module().type(0) : DeclareType(donor_type, depth);
    const Context& context = run_.context();
    const bool will_do =
        (IsPlain(context, type) && IsHandy(run_, type)) || IsPlainPointer(context, type);
    stand_ins_[donor_type.id()] = will_do ? type.id() : 0;
  }
  return run_.module().type(stand_ins_[donor_type.id()]);
}

Type DonorGlobals::DeclareType(Type donor_type, uint32_t depth) {
  const Module& module = run_.module();
  const bool is_kernel = module.Has(spv::Capability::Kernel);
  const Type none = module.type(0);
  const uint32_t count = donor_type.component_count();
  const uint32_t width =
      CanComputeWith(module, donor_type.opcode(), donor_type.width()) ? donor_type.width() : 32;
  const auto data = [&](Type part) { return part.is_pointer() ? none : TypeFor(part, depth + 1); };
  switch (donor_type.opcode()) {
    case Op::OpTypeBool:
      return BoolType(run_);
    case Op::OpTypeInt:
      return IntType(run_, width, donor_type.is_signed() && !is_kernel);
    case Op::OpTypeFloat:
      return donor_type.is_float() ? FloatType(run_, width) : none;
    case Op::OpTypeVector:
      return VectorType(run_, data(donor_type.component(0)), count);
    case Op::OpTypeMatrix:
      return MatrixType(run_, data(donor_type.component(0)), count);
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray: {
      const Type element = data(donor_type.component(0));
      if (!element) return none;
      return ArrayType(run_, element, count > 0 && count < kLongestArray ? count : kLongestArray);
    }
    case Op::OpTypeStruct: {
      if (count == 0 || count > kMostMembers) return none;
      SmallVector<Id> members;
      for (uint32_t i = 0; i < count; ++i) {
        members.push_back(data(donor_type.component(i)).id());
        if (members.back() == 0) return none;
      }
      return StructType(run_, members);
    }
    case Op::OpTypePointer: {
      const bool is_local = is_kernel || donor_type.storage_class() == StorageClass::Function;
      return PointerType(run_, is_local ? StorageClass::Function : StorageClass::Private,
                         data(donor_type.pointee()));
    }
    default:
      return none;
  }
}

Inst DonorGlobals::ConstantFor(Inst donor_constant) {
  if (!stand_ins_.contains(donor_constant.id())) {
    const Type type = TypeFor(donor_constant.type());
    const Id id = IsPlain(run_.context(), type) ? DeclareConstant(donor_constant, type).id() : 0;
    stand_ins_[donor_constant.id()] = id;
  }
  return run_.module().def(stand_ins_[donor_constant.id()]);
}

Inst DonorGlobals::DeclareConstant(Inst donor_constant, Type type) {
  switch (donor_constant.opcode()) {
    case Op::OpConstant:
    case Op::OpSpecConstant:
      return Splat(run_, type, ConvertedBits(donor_constant, type));
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite:
      return Composite(type, [&](uint32_t i) {
        const Inst part = donor_constant.operand(i);
        return part ? ConstantFor(part) : Zero(run_, type.component(i));
      });
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue:
    case Op::OpSpecConstantOp:
      return Ones(type);
    default:
      return Zero(run_, type);
  }
}

Inst DonorGlobals::LooseConstantFor(Inst donor_constant) {
  const auto [known, is_new] = loose_constants_.try_emplace(donor_constant.id());
  if (!is_new) return run_.module().def(known->second);
  const Type type = TypeFor(donor_constant.type());
  Inst loose = run_.module().none();
  if (donor_constant.Is(Op::OpUndef) && IsPlain(run_.context(), type)) {
    loose = Undefined(type);
  } else if (donor_constant.Is(Op::OpSpecConstantOp)) {
    SmallVector<Operand> operands;
    for (uint32_t i = at::OpSpecConstantOp::kOpcode + 1; i < donor_constant.word_count(); ++i) {
      operands.push_back(donor_constant.IsIdWord(i) ? ConstantFor(donor_constant.operand(i)).id()
                                                    : Literal(donor_constant.word(i)));
    }
    loose = Specialized(static_cast<Op>(donor_constant.word(at::OpSpecConstantOp::kOpcode)), type,
                        operands);
  } else if (type.is_int() &&
             (donor_constant.Is(Op::OpSpecConstant) || run_.random().Percent(10))) {
    // No SpecId can be added, but this too keeps the value from a compiler until it specializes.
    const Id value = ConstantFor(donor_constant).id();
    loose = Specialized(Op::OpBitwiseOr, type, {value, value});
  }
  if (!loose) loose = ConstantFor(donor_constant);
  known->second = loose.id();
  return loose;
}

Inst DonorGlobals::InitializerFor(Inst donor_variable) {
  const Type pointee = TypeFor(donor_variable.type()).pointee();
  if (!pointee || !run_.ReserveMemory(run_.context().TraitsOf(pointee).size)) {
    return run_.module().none();
  }
  const Inst initializer = donor_variable.operand(at::OpVariable::kInitializer);
  if (initializer.IsConstant()) return ConstantFor(initializer);
  // With nothing but zeros for inputs, most loops would never be entered.
  return !donor_variable.function() && run_.random().Coin() ? Ones(pointee) : Zero(run_, pointee);
}

Inst DonorGlobals::VariableFor(Inst donor_variable) {
  if (!stand_ins_.contains(donor_variable.id())) {
    proto::TransformationAddGlobalVariable step;
    step.set_type_id(TypeFor(donor_variable.type()).id());
    step.set_storage_class(static_cast<uint32_t>(StorageClass::Private));
    step.set_initializer_id(InitializerFor(donor_variable).id());
    step.set_value_is_irrelevant(true);
    step.set_fresh_id(run_.FreshId());
    run_.Try(step);
    stand_ins_[donor_variable.id()] = step.fresh_id();
  }
  return run_.module().def(stand_ins_[donor_variable.id()]);
}

Inst DonorGlobals::Undefined(Type type) {
  const auto [known, is_new] = undefined_.try_emplace(type.id());
  if (is_new) {
    proto::TransformationAddGlobalUndef step;
    step.set_type_id(type.id());
    step.set_fresh_id(known->second = run_.FreshId());
    run_.Try(step);
  }
  return run_.module().def(known->second);
}

Inst DonorGlobals::Composite(Type type, absl::FunctionRef<Inst(uint32_t)> part) {
  SmallVector<Id> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) parts.push_back(part(i).id());
  return CompositeConstant(run_, type, parts);
}

Inst DonorGlobals::Ones(Type type) {
  if (type.is_scalar()) return Splat(run_, type, BitsOfOne(type));
  return Composite(type, [&](uint32_t i) { return Ones(type.component(i)); });
}

Inst DonorGlobals::Specialized(Op opcode, Type type, absl::Span<const Operand> operands) {
  proto::TransformationAddSpecConstantOp step;
  step.set_type_id(type.id());
  step.set_opcode(static_cast<uint32_t>(opcode));
  *step.mutable_operand() = Encode(operands);
  step.set_fresh_id(run_.FreshId());
  run_.Try(step);
  return run_.module().def(step.fresh_id());
}

}  // namespace morph
