#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "core/ir/module.h"
#include "spirv-tools/libspirv.hpp"

namespace morph {
namespace {

bool IsIdOperand(spv_operand_type_t type) {
  return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
         type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

bool BelongsBeforeGlobals(Op opcode) {
  switch (ClassOf(opcode)) {
    case OpcodeClass::kAnnotation:
    case OpcodeClass::kModeSetting:
      return true;
    case OpcodeClass::kDebug:
      return opcode != Op::OpLine && opcode != Op::OpNoLine;
    default:
      return opcode == Op::OpExtension || opcode == Op::OpExtInstImport ||
             opcode == Op::OpSamplerImageAddressingModeNV ||
             opcode == Op::OpConditionalExtensionINTEL || opcode == Op::OpAliasDomainDeclINTEL ||
             opcode == Op::OpAliasScopeDeclINTEL || opcode == Op::OpAliasScopeListDeclINTEL;
  }
}

// Functions follow the globals, and graphs follow the functions.
bool BelongsAfterGlobals(Op opcode) {
  return opcode == Op::OpFunction || opcode == Op::OpGraphEntryPointARM || opcode == Op::OpGraphARM;
}

NewInst Decode(const spv_parsed_instruction_t& parsed) {
  NewInst inst = {static_cast<Op>(parsed.opcode), parsed.type_id, parsed.result_id};
  const uint32_t skipped = (parsed.type_id != 0) + (parsed.result_id != 0);
  for (uint32_t i = skipped; i < parsed.num_operands; ++i) {
    const spv_parsed_operand_t& operand = parsed.operands[i];
    WordKind kind = IsIdOperand(operand.type) ? WordKind::kId : WordKind::kLiteral;
    for (uint32_t word = 0; word < operand.num_words; ++word) {
      inst.operands.emplace_back(parsed.words[operand.offset + word], kind);
      kind = WordKind::kContinuation;
    }
  }
  return inst;
}

}  // namespace

class ModuleParser {
 public:
  absl::StatusOr<Module> Parse(absl::Span<const uint32_t> words) && {
    if (words.size() < module_.header_.size() || words[0] != spv::MagicNumber) {
      return absl::InvalidArgumentError("it has no SPIR-V header");
    }
    std::copy_n(words.begin(), module_.header_.size(), module_.header_.begin());
    if (module_.id_bound() > kMaxIdBound) {
      return absl::InvalidArgumentError(absl::StrCat("its id bound exceeds ", kMaxIdBound));
    }
    // Few instructions are shorter than this.
    Reserve(words.size(), words.size() / 3);
    spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    context.SetMessageConsumer(
        [this](auto, auto, const auto&, const char* text) { error_ = text; });
    const auto on_instruction = [](void* self, const spv_parsed_instruction_t* parsed) {
      return static_cast<ModuleParser*>(self)->Add(Decode(*parsed));
    };
    if (spvBinaryParse(context.CContext(), this, words.data(), words.size(), nullptr,
                       on_instruction, nullptr) != SPV_SUCCESS) {
      return absl::InvalidArgumentError(error_);
    }
    return std::move(module_);
  }

  [[gnu::flatten]] Module Reread(const Module& edited) && {
    module_.header_ = edited.header_;
    Reserve(edited.words_.size(), edited.insts_.size());
    for (Inst inst : edited.instructions()) Append(inst.Copy());
    return std::move(module_);
  }

 private:
  // With room for some edits.
  void Reserve(size_t words, size_t instructions) {
    module_.words_.reserve(words + words / 4);
    module_.insts_.reserve(instructions + instructions / 4);
    module_.layout_.Reserve(instructions);
    module_.ids_.resize(std::clamp<size_t>(module_.id_bound(), 1, words));
  }

  spv_result_t Add(const NewInst& inst) {
    Id highest = std::max(inst.type, inst.result);
    for (Operand operand : inst.operands) {
      if (operand.kind == WordKind::kId) highest = std::max(highest, operand.value);
    }
    if (highest >= module_.id_bound() && highest != 0) {
      error_ = absl::StrCat("id ", highest, " is not below the id bound");
      return SPV_ERROR_INVALID_ID;
    }
    Append(inst);
    return SPV_SUCCESS;
  }

  void Append(const NewInst& inst) {
    in_globals_ = in_globals_ || !BelongsBeforeGlobals(inst.opcode);
    past_globals_ = past_globals_ || BelongsAfterGlobals(inst.opcode);
    last_ = module_.InsertAfter(last_, inst, !in_globals_).index();
    // Stored sequences put their decorations before any alias scope.
    past_new_decorations_ =
        past_new_decorations_ || in_globals_ || inst.opcode == Op::OpAliasDomainDeclINTEL;
    if (!past_new_decorations_) module_.last_annotation_ = last_;
    if (!past_globals_) module_.last_global_ = last_;
    if (inst.opcode == Op::OpEntryPoint || inst.opcode == Op::OpConditionalEntryPointINTEL) {
      module_.entry_points_.push_back(last_);
    }
    if (inst.opcode == Op::OpCapability) {
      Declare(static_cast<spv::Capability>(inst.operands[at::OpCapability::kCapability].value));
    }
  }

  void Declare(spv::Capability capability) {
    if (module_.Has(capability)) return;
    module_.capabilities_.push_back(capability);
    for (spv::Capability implied : ImpliedBy(capability)) Declare(implied);
  }

  Module module_;
  std::string error_;
  uint32_t last_ = 0;
  bool past_new_decorations_ = false;
  bool in_globals_ = false;
  bool past_globals_ = false;
};

absl::StatusOr<Module> Module::Parse(absl::Span<const uint32_t> words) {
  return ModuleParser().Parse(words);
}

Module Module::Reread() const { return ModuleParser().Reread(*this); }

}  // namespace morph
