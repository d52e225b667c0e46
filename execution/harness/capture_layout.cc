#include "execution/harness/capture_layout.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"

namespace morph::harness {
namespace {

using Word = CaptureLayout::Word;
using spv::ExecutionModel;
using spv::StorageClass;

// A store takes a few instructions for each of its scalars.
constexpr uint64_t kMostScalarsOfRow = 1024;
constexpr uint64_t kMostWords = 1 << 16;

void AddColumns(const Port* port, uint32_t first, uint64_t count, std::vector<Word>& row) {
  for (uint32_t column = first; column - first < count; ++column) {
    row.push_back({port != nullptr && column < port->columns ? port : nullptr, 0, column});
  }
}

std::vector<Word> RowOf(Inst variable, Type type, const ShaderInterface& interface,
                        const LoneStage& work) {
  std::vector<Word> row;
  const auto add_built_in = [&](std::optional<uint32_t> built_in, Type part) {
    if (!built_in) return;
    AddColumns(FindPort(work, Port::Kind::kBuiltInOutput, *built_in), 0, ScalarCount(part), row);
  };
  if (const StorageClass storage = variable.type().storage_class(); IsPayload(storage)) {
    AddColumns(FindPort(work, Port::Kind::kPayload, static_cast<uint32_t>(storage)), 0,
               ScalarCount(type), row);
  }
  add_built_in(FindDecoration(variable, spv::Decoration::BuiltIn), type);
  for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
    add_built_in(FindDecoration(type, spv::Decoration::BuiltIn, i), type.component(i));
  }
  const Port::Kind kind = IsDecoratedWithin(variable, spv::Decoration::Patch)
                              ? Port::Kind::kPatchOutput
                              : Port::Kind::kOutput;
  for (const Slot& slot : interface.outputs) {
    if (slot.variable != variable) continue;
    AddColumns(FindPort(work, kind, slot.location), slot.first_component, ScalarCount(slot.type),
               row);
  }
  return row;
}

bool IsPerPrimitive(Inst variable) {
  const auto built_in =
      static_cast<spv::BuiltIn>(FindDecoration(variable, spv::Decoration::BuiltIn).value_or(0));
  return IsDecoratedWithin(variable, spv::Decoration::PerPrimitiveEXT) ||
         built_in == spv::BuiltIn::PrimitivePointIndicesEXT ||
         built_in == spv::BuiltIn::PrimitiveLineIndicesEXT ||
         built_in == spv::BuiltIn::PrimitiveTriangleIndicesEXT;
}

void AddRows(const std::vector<Word>& row, uint32_t rows, std::vector<Word>& words) {
  for (uint32_t i = 0; i < rows; ++i) {
    for (Word word : row) {
      word.row = i;
      if (word.port != nullptr && i >= word.port->rows) word.port = nullptr;
      words.push_back(word);
    }
  }
}

}  // namespace

absl::StatusOr<CaptureLayout> CaptureLayout::Of(const ShaderInterface& interface,
                                                const LoneStage& work) {
  const ExecutionModel stage = interface.stage();
  const uint32_t emitted = stage == ExecutionModel::Geometry
                               ? interface.Mode(spv::ExecutionMode::OutputVertices).value_or(0)
                               : 1;
  if (emitted > kMostWords) return absl::UnimplementedError("so many vertices");
  CaptureLayout layout;
  for (Inst variable :
       interface.Variables(stage == ExecutionModel::TaskEXT ? StorageClass::TaskPayloadWorkgroupEXT
                                                            : StorageClass::Output)) {
    const Type contents = ContentsOf(variable);
    const bool is_arrayed = IsArrayed(variable, stage);
    const Type type = is_arrayed ? contents.component(0) : contents;
    const uint32_t rows = is_arrayed ? contents.component_count() : emitted;
    if (!HasOnlyWords(type)) return absl::UnimplementedError("an output that is not 32 bits wide");
    if (ScalarCount(type) > kMostScalarsOfRow ||
        layout.words.size() + ScalarCount(type) * rows > kMostWords) {
      return absl::UnimplementedError("outputs of so many scalars");
    }
    std::vector<Word> row = RowOf(variable, type, interface, work);
    if (row.size() != ScalarCount(type)) return absl::UnimplementedError("an output with no place");
    for (Word& word : row) {
      if (stage == ExecutionModel::MeshEXT) word.count = IsPerPrimitive(variable) ? 1 : 0;
    }
    layout.variables[variable.id()] = layout.words.size();
    AddRows(row, rows, layout.words);
  }
  layout.counts = layout.words.size();
  AddColumns(FindPort(work, Port::Kind::kCounts), 0, 3, layout.words);
  layout.strips = layout.words.size();
  AddRows({{FindPort(work, Port::Kind::kStrips)}}, emitted, layout.words);
  layout.order = layout.words.size();
  layout.words.emplace_back();
  return layout;
}

}  // namespace morph::harness
