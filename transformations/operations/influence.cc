#include "transformations/operations/influence.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/analysis/domains.h"
#include "core/analysis/operand_roles.h"
#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "core/rules/signatures.h"

namespace morph {
namespace {

constexpr uint32_t kAnyMember = ~uint32_t{0};

// The member of its root that the pointer leads into, if the root is a struct.
uint32_t MemberOf(Inst pointer) {
  uint32_t member = kAnyMember;
  for (; BaseOf(pointer); pointer = BaseOf(pointer)) {
    const Inst index = pointer.operand(at::OpAccessChain::kIndexes);
    if (index)
      member = BaseOf(pointer).type().pointee().is_struct() ? index.ConstantBits() : kAnyMember;
  }
  return member;
}

class Tracer {
 public:
  explicit Tracer(const Context& context) : context_(context) {}

  std::optional<std::vector<Inst>> From(Use start) {
    if (!Flows(start)) return std::nullopt;
    std::vector<Inst> changed;
    while (changed.size() < reached_.size()) {
      const auto [inst, member] = reached_[changed.size()];
      changed.push_back(inst);
      if (!(inst.type().is_pointer() ? IsWritten(inst, member) : Changes(inst)))
        return std::nullopt;
    }
    return changed;
  }

 private:
  bool Reach(Inst inst, uint32_t member = kAnyMember) {
    if (seen_.insert({inst.index(), member}).second) reached_.emplace_back(inst, member);
    return true;
  }
  bool ReachMemory(Inst pointer) { return Reach(RootOf(pointer), MemberOf(pointer)); }

  bool IsIgnored(Use use) const { return use.user().IsDebugInfo() || context_.IsDead(use.point()); }

  static Inst ParameterFor(Use argument) {
    const Function callee = argument.user().operand(at::OpFunctionCall::kFunction).function();
    return callee.entry()
               ? callee.Parameters()[argument.position() - at::OpFunctionCall::kArgument0]
               : argument.module().none();
  }

  bool TakesAnyValue(Use use) const {
    const Inst user = use.user();
    const Role role = RoleOf(context_.types(), use);
    if (role != Role::kConstrained || PromisesSomethingOfItsOperands(user))
      return role == Role::kFree;
    // A constant divisor may leave the dividend free.
    const semantics::Row* row = RowOf(semantics::Opcode::Of(user));
    return row != nullptr && !use.value().IsConstant() && DomainsAtRisk(*row, user).empty();
  }

  bool Flows(Use use) {
    const Inst user = use.user();
    if (--budget_ < 0 || !TakesAnyValue(use)) return false;
    if (user.Is(Op::OpStore)) return ReachMemory(user.operand(at::OpStore::kPointer));
    if (user.Is(Op::OpFunctionCall)) return ParameterFor(use) && Reach(ParameterFor(use));
    return Reach(user.Is(Op::OpReturnValue) ? user.function().definition() : user);
  }

  bool Changes(Inst inst) {
    if (inst.Is(Op::OpFunction)) {
      for (Inst call : inst.function().Calls()) Reach(call);
      return true;
    }
    for (Use use : inst.uses()) {
      if (!IsIgnored(use) && !Flows(use)) return false;
    }
    return true;
  }

  bool IsWritten(Inst root, uint32_t member) {
    if (root.Is(Op::OpFunctionParameter)) {
      for (Inst call : root.function().Calls()) ReachMemory(call.operand(ArgumentPosition(root)));
    } else if (!root.Is(Op::OpVariable) || HasDecoration(root, spv::Decoration::BuiltIn) ||
               context_.TraitsOf(root.type().pointee()).Has(Traits::kBuiltIn) ||
               MayHaveAnAlias(root)) {
      return false;
    }
    return IsRead(root, member);
  }

  bool MayHaveAnAlias(Inst variable) const {
    const Module& module = context_.module();
    if (IsInvocationPrivate(variable)) return false;
    if (HasDecoration(variable, spv::Decoration::Aliased) ||
        module.Has(spv::Capability::WorkgroupMemoryExplicitLayoutKHR) ||
        module.Has(spv::Capability::PhysicalStorageBufferAddresses)) {
      return true;
    }
    const auto place = [](Inst inst) {
      return std::pair(FindDecoration(inst, spv::Decoration::DescriptorSet),
                       FindDecoration(inst, spv::Decoration::Binding));
    };
    return place(variable).second &&
           std::ranges::any_of(
               context_.pools().Values(module.none().function(), ValueGroup::Pointers()),
               [&](uint32_t index) {
                 return index != variable.index() && place(Inst(module, index)) == place(variable);
               });
  }

  // Reaches whatever reads that member through the pointer.
  bool IsRead(Inst pointer, uint32_t member) {
    const uint32_t own = MemberOf(pointer);
    if (own != member && own != kAnyMember && member != kAnyMember) return true;
    for (Use use : pointer.uses()) {
      if (!IsIgnored(use) && (--budget_ < 0 || !Follows(use, member))) return false;
    }
    return true;
  }

  bool Follows(Use use, uint32_t member) {
    const Inst user = use.user();
    if (BaseOf(user) == use.value()) return IsRead(user, member);
    if (user.Is(Op::OpFunctionCall)) return ParameterFor(use) && Reach(ParameterFor(use));
    if (user.Is(Op::OpCopyMemory) && use.position() == at::OpCopyMemory::kSource)
      return ReachMemory(user.operand(at::OpCopyMemory::kTarget));
    if (user.Is(Op::OpLoad)) return context_.TraitsOf(user.type()).is_data() && Reach(user);
    return user.Is(Op::OpStore, Op::OpCopyMemory, Op::OpArrayLength) &&
           use.position() == at::OpStore::kPointer;
  }

  const Context& context_;
  // An OpFunction stands for what it returns.
  std::vector<std::pair<Inst, uint32_t>> reached_;
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> seen_;
  int budget_ = 600;
};

}  // namespace

std::optional<std::vector<Inst>> HarmlessInfluenceOf(const Context& context, Use use) {
  return Tracer(context).From(use);
}

}  // namespace morph
