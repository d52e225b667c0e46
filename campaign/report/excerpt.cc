#include "campaign/report/excerpt.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/ir/assembly.h"
#include "execution/block_layout.h"
#include "execution/places.h"
#include "execution/shader_interface.h"

namespace morph::campaign {
namespace {

constexpr size_t kLongestWholeCode = 40, kLongestExcerpt = 80;

// Where a pointer or an image comes from.
struct Access {
  // A variable, unless it is passed in or chosen.
  Inst base;
  // Nothing for one that is not constant.
  std::vector<std::optional<uint32_t>> indices = {};
};

Access AccessOf(Inst pointer) {
  if (pointer.Is(Op::OpCopyObject, Op::OpLoad, Op::OpImageTexelPointer))
    return AccessOf(pointer.operand(0));
  if (!pointer.IsAccessChain()) return {pointer};
  Access access = AccessOf(pointer.operand(0));
  for (uint32_t i = 1; i < pointer.word_count(); ++i) {
    const Inst index = pointer.operand(i);
    access.indices.push_back(
        index.Is(Op::OpConstant) ? std::optional<uint32_t>(index.ConstantBits()) : std::nullopt);
  }
  return access;
}

bool MayOverlap(const Access& a, const Access& b) {
  if (!a.base.IsVariable() || !b.base.IsVariable()) {
    return a.base.type().storage_class() == b.base.type().storage_class();
  }
  for (size_t i = 0; i < std::min(a.indices.size(), b.indices.size()); ++i) {
    if (a.indices[i] && b.indices[i] && a.indices[i] != b.indices[i]) return false;
  }
  return a.base == b.base;
}

bool IsAtomic(Inst inst) {
  return (inst.opcode() >= Op::OpAtomicLoad && inst.opcode() <= Op::OpAtomicXor) ||
         inst.Is(Op::OpAtomicFAddEXT, Op::OpAtomicFMinEXT, Op::OpAtomicFMaxEXT);
}

// Each writes through its first operand.
std::vector<Inst> WritesIn(const Module& module) {
  std::vector<Inst> writes;
  for (Inst inst : module.instructions()) {
    if (inst.Is(Op::OpStore, Op::OpCopyMemory, Op::OpImageWrite) ||
        (IsAtomic(inst) && !inst.Is(Op::OpAtomicLoad))) {
      writes.push_back(inst);
    }
  }
  return writes;
}

// Whether what the access reaches in the binding's block may hold that byte.
bool MayReach(const Access& access, const Binding& binding, uint64_t offset, uint32_t size) {
  if (!binding.type.is_struct()) return true;
  std::vector<uint32_t> path;
  for (size_t i = binding.is_array; i < access.indices.size() && access.indices[i]; ++i) {
    path.push_back(*access.indices[i]);
  }
  const std::optional<BlockPart> part = BlockPart(binding.type, size).At(path);
  return !part || (part->offset() <= offset && offset < part->End());
}

bool MayWrite(const Access& access, const WrongOutput& output, const TestCase& test_case,
              const ShaderInterface& interface) {
  const auto is_base = [&](Inst variable) {
    return access.base.IsVariable()
               ? access.base.id() == variable.id()
               : access.base.type().storage_class() == variable.type().storage_class();
  };
  if (const Draw* draw = std::get_if<Draw>(&test_case.work)) {
    for (const Draw::ColorAttachment& attachment : draw->attachments) {
      if (RoleOf(test_case, attachment.resource) != output.role) continue;
      return std::ranges::any_of(interface.outputs, [&](const Slot& slot) {
        return slot.location == attachment.location && is_base(slot.variable);
      });
    }
  }
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.kind == Descriptor::Kind::kSampler ||
        RoleOf(test_case, descriptor.resource) != output.role)
      continue;
    const uint32_t size = test_case.resources[descriptor.resource].bytes.size();
    for (const Binding& binding : interface.bindings) {
      if (binding.set == descriptor.set && binding.binding == descriptor.binding &&
          is_base(binding.variable) &&
          (!access.base.IsVariable() ||
           MayReach(access, binding, output.offset - descriptor.offset, size))) {
        return true;
      }
    }
  }
  return false;
}

// It grows outwards from the roots, so a slice that is cut short has what is nearest to them.
class Slice {
 public:
  Slice(const Module& module, const std::vector<Inst>& roots)
      : writes_(WritesIn(module)), is_kept_(module.inst_bound()) {
    for (Inst root : roots) Keep(root);
    for (; !pending_.empty(); pending_.pop_front()) KeepSourcesOf(pending_.front());
  }

  bool Has(Inst inst) const { return is_kept_[inst.index()]; }

 private:
  void Keep(Inst inst) {
    if (!inst || Has(inst) || size_ == kLongestExcerpt) return;
    is_kept_[inst.index()] = true;
    ++size_;
    pending_.push_back(inst);
  }

  void KeepSourcesOf(Inst inst) {
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      const Inst operand = inst.operand(i);
      if (operand.IsValue()) Keep(operand);
      if (inst.Is(Op::OpPhi) && operand.Is(Op::OpLabel)) Keep(operand.block().terminator());
    }
    if (inst.Is(Op::OpLoad, Op::OpImageRead, Op::OpCopyMemory) || IsAtomic(inst)) {
      const Access read = AccessOf(inst.operand(inst.Is(Op::OpCopyMemory) ? 1 : 0));
      for (Inst write : writes_) {
        if (MayOverlap(read, AccessOf(write.operand(0)))) Keep(write);
      }
    }
    if (inst.Is(Op::OpFunctionCall)) {
      for (Block block : inst.operand(0).function().blocks()) {
        if (block.terminator().Is(Op::OpReturnValue)) Keep(block.terminator());
      }
    }
    if (inst.Is(Op::OpFunction)) {
      for (Inst call : inst.function().Calls()) Keep(call);
    }
    if (inst.Is(Op::OpLabel)) KeepBranchesAround(inst);
    Keep(inst.block().label());
    Keep(inst.function().definition());
  }

  // A construct is taken to be the blocks that lie between its header and its merge block.
  void KeepBranchesAround(Inst label) {
    for (Block header : label.function().blocks()) {
      if (label.IsBefore(header.label())) break;
      const Inst end = header.merge().operand(0);
      if (!end || !label.IsBefore(end) || (header.label() == label && !header.is_loop_header()))
        continue;
      Keep(header.merge());
      Keep(header.terminator());
      for (Block block = header; header.is_loop_header() && block && block.label() != end;
           block = block.next()) {
        if (block.Successors().size() > 1) Keep(block.terminator());
      }
    }
  }

  std::vector<Inst> writes_;
  std::vector<bool> is_kept_;
  std::deque<Inst> pending_;
  size_t size_ = 0;
};

// Without the indentation that all the lines have.
std::string Outdented(const std::vector<std::string>& lines) {
  size_t indentation = std::string::npos;
  for (const std::string& line : lines) {
    if (line != "...") indentation = std::min(indentation, line.find_first_not_of(' '));
  }
  std::string text;
  for (const std::string& line : lines)
    absl::StrAppend(&text, line == "..." ? line : line.substr(indentation), "\n");
  return text;
}

}  // namespace

std::vector<Inst> WritersOf(const WrongOutput& output, const TestCase& test_case,
                            const Module& module) {
  const absl::StatusOr<ShaderInterface> interface = Reflect(test_case.shaders.back());
  std::vector<Inst> writers = WritesIn(module);
  std::erase_if(writers, [&](Inst write) {
    return !interface.ok() || !MayWrite(AccessOf(write.operand(0)), output, test_case, *interface);
  });
  return writers;
}

std::string Excerpt(const Disassembly& code, const std::vector<Inst>& roots,
                    std::string_view remark) {
  std::vector<Inst> body;
  for (Inst inst : code.module().instructions()) {
    if (inst.function() && !inst.IsDebugInfo()) body.push_back(inst);
  }
  const Slice slice(code.module(),
                    body.size() <= kLongestWholeCode || roots.empty() ? body : roots);
  std::vector<std::string> lines;
  for (Inst inst : code.module().instructions()) {
    if (slice.Has(inst)) {
      const bool has_remark = roots.size() == 1 && inst == roots[0];
      lines.push_back(absl::StrCat(code.LineOf(inst), has_remark ? "    ; <-- " : "",
                                   has_remark ? remark : ""));
    } else if (inst.function() && !inst.IsDebugInfo() && (lines.empty() || lines.back() != "...")) {
      lines.emplace_back("...");
    }
  }
  return Outdented(lines);
}

std::string ExcerptOfInvalid(const Words& words, std::string_view message) {
  const std::string assembly = Disassemble(words).value_or("");
  const std::vector<Id> ids = IdsIn(message);
  const bool is_short = std::ranges::count(assembly, '\n') <= std::ptrdiff_t{kLongestExcerpt};
  std::vector<std::string> lines;
  for (std::string_view line : absl::StrSplit(assembly, '\n', absl::SkipWhitespace())) {
    if (line.starts_with(';')) continue;
    const std::vector<Id> own = IdsIn(line);
    if (is_short || std::ranges::find_first_of(own, ids) != own.end()) {
      lines.emplace_back(line);
    } else if (!lines.empty() && lines.back() != "...") {
      lines.emplace_back("...");
    }
  }
  return Outdented(lines);
}

}  // namespace morph::campaign
