// OpCooperativeMatrixLoadKHR and OpCooperativeMatrixStoreKHR.
//
// The operands are the pointer, the stride, the matrix and, if the pointer is into an array of
// known length, its index there. The literal is an index into Program::matrix_accesses.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/cooperative_matrices.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

// The same bytes, as scalars of another size.
std::vector<Cell> Repack(const std::vector<Cell>& cells, uint32_t from, uint32_t to) {
  if (from == to) return cells;
  std::vector<Cell> packed(cells.size() * from / to);
  const uint32_t piece = std::min(from, to);
  for (size_t byte = 0; byte < cells.size() * from; byte += piece) {
    const Cell& source = cells[byte / from];
    Cell& target = packed[byte / to];
    target.bits |= (source.bits >> byte % from * 8 & Mask(piece * 8)) << byte % to * 8;
    target.doubts |= BitDoubts(source.doubts);
  }
  return packed;
}

// The memory of one load or store. It is read or written in units, line after line.
class Access {
 public:
  Access(const Instruction& op, const MatrixTeam& team)
      : team_(team),
        shape_(team.first().program->matrix_accesses[op.literal]),
        pointer_(team.Uniform(op.in[0])),
        component_size_(op.in[2].width / 8),
        line_size_(uint64_t{shape_.line_length} * component_size_) {
    const Cell stride = team.Uniform(op.in[1]);
    if (stride.doubts & kUndefined) UndefinedValueDecides("an address", stride);
    pointer_.doubts |= BitDoubts(stride.doubts) | team.doubts();
    stride_ = std::min<uint64_t>(stride.bits, INT32_MAX) * shape_.pointee_size;
    const uint64_t extent = (shape_.lines - 1) * stride_ + line_size_;
    binding_ = &BindingAt(pointer_, extent / shape_.unit_size * shape_.unit_step, team.first());
    if (op.in[3].count != 0 && team.first()[op.in[3]]->bits * shape_.pointee_size + extent >
                                   uint64_t{shape_.array_length} * shape_.pointee_size) {
      UndefinedBehaviour("a cooperative matrix that passes the end of its array");
    }
    team.first().stage->machine().state().took_fragile_branch |= pointer_.doubts != 0;
    if (team.is_on_driver()) RequireAlignment();
  }

  std::vector<Cell> Load() const {
    std::vector<Cell> units(shape_.lines * line_size_ / shape_.unit_size);
    for (uint32_t i = 0; i < units.size(); ++i) {
      const uint32_t element = ElementOfUnit(i);
      // Another invocation may read it on a driver, so even its holder's writes need a barrier.
      memory().RequireWritesBefore(OffsetOfUnit(i), shape_.unit_size, AgentOf(element + 1));
      units[i] = WithDoubts(memory().Load(OffsetOfUnit(i), shape_.unit_size, AgentOf(element)),
                            pointer_.doubts);
    }
    const std::vector<Cell> in_lines = Repack(units, shape_.unit_size, component_size_);
    std::vector<Cell> elements(in_lines.size());
    for (uint32_t i = 0; i < in_lines.size(); ++i) elements[ElementAt(i)] = in_lines[i];
    return elements;
  }

  void Store(const std::vector<Cell>& elements) const {
    if (stride_ == 0 || (shape_.lines > 1 && stride_ < line_size_)) {
      UndefinedBehaviour("a store of a cooperative matrix whose rows or columns overlap");
    }
    std::vector<Cell> in_lines(elements.size());
    for (uint32_t i = 0; i < in_lines.size(); ++i) in_lines[i] = elements[ElementAt(i)];
    const std::vector<Cell> units = Repack(in_lines, component_size_, shape_.unit_size);
    for (uint32_t i = 0; i < units.size(); ++i) {
      memory().Store(OffsetOfUnit(i), shape_.unit_size, units[i], AgentOf(ElementOfUnit(i)));
    }
    for (Invocation* lane : team_.lanes()) lane->unfenced |= 1 << memory().kind();
    if (pointer_.doubts != 0) MakeVariableFragile(VariableOf(pointer_), team_.first());
  }

 private:
  Memory& memory() const { return *binding_->memory; }

  void RequireAlignment() const {
    const uint64_t alignment = std::min<uint64_t>(line_size_, 16);
    const uint64_t start =
        uint64_t{binding_->offset + OffsetOf(pointer_)} / shape_.unit_step * shape_.unit_size;
    if (start % alignment != 0 || stride_ % alignment != 0) {
      UndefinedBehaviour(
          absl::StrCat("a cooperative matrix whose start or stride is not aligned to ", alignment));
    }
  }

  // Of the scalar that comes so many after the first, line after line.
  uint32_t ElementAt(uint32_t position) const {
    if (!shape_.is_column_major) return position;
    return position % shape_.line_length * shape_.lines + position / shape_.line_length;
  }

  uint32_t ElementOfUnit(uint32_t unit) const {
    return ElementAt(unit * shape_.unit_size / component_size_);
  }

  uint32_t OffsetOfUnit(uint32_t unit) const {
    const uint64_t byte = uint64_t{unit} * shape_.unit_size;
    const uint64_t place = byte / line_size_ * stride_ + byte % line_size_;
    return binding_->offset + OffsetOf(pointer_) + place * shape_.unit_step / shape_.unit_size;
  }

  Agent AgentOf(uint32_t element) const {
    const Agent& agent = team_.HolderOf(element).agent;
    return shape_.is_private ? agent.Private() : agent;
  }

  const MatrixTeam& team_;
  const MatrixAccess& shape_;
  Cell pointer_;
  // In bytes.
  uint32_t component_size_;
  uint64_t line_size_;
  uint64_t stride_ = 0;
  const Binding* binding_ = nullptr;
};

void LoadMatrix(const Instruction& op, const Group& group) {
  const MatrixTeam team(group);
  team.Scatter(Access(op, team).Load(), op.result);
  team.first().budget->Work(uint64_t{16} * op.result.count);
}

void StoreMatrix(const Instruction& op, const Group& group) {
  const MatrixTeam team(group);
  Access(op, team).Store(team.Gather(op.in[2]));
  team.first().budget->Work(uint64_t{16} * op.in[2].count);
}

// The composite that the last index of an access chain picks from, or null.
Type ParentOf(Inst chain) {
  Type type = chain.IsAccessChain() ? chain.operand(at::OpAccessChain::kBase).type().pointee()
                                    : chain.module().none().AsType();
  for (uint32_t i = at::OpAccessChain::kIndexes; type && i + 1 < chain.word_count(); ++i) {
    type = Types::Part(type, chain.operand(i).ConstantBits());
  }
  return type;
}

}  // namespace

Handler DecodeMatrixAccess(Decoder& decoder, const Operation& operation, Instruction& op) {
  const bool is_store = operation.opcode == Op::OpCooperativeMatrixStoreKHR;
  const uint32_t layout_position = is_store ? at::OpCooperativeMatrixStoreKHR::kMemoryLayout
                                            : at::OpCooperativeMatrixLoadKHR::kMemoryLayout;
  const Inst pointer = operation.operand(0);
  const Inst matrix =
      is_store ? operation.operand(at::OpCooperativeMatrixStoreKHR::kObject) : operation.inst;
  const Inst stride = operation.operand(layout_position + 1);
  const std::optional<uint64_t> layout = decoder.ConstantBits(operation.operand(layout_position));
  const bool is_column_major =
      layout == static_cast<uint32_t>(spv::CooperativeMatrixLayout::ColumnMajorKHR);
  if (!stride || (!is_column_major &&
                  layout != static_cast<uint32_t>(spv::CooperativeMatrixLayout::RowMajorKHR))) {
    Unsupported("this layout of a cooperative matrix");
  }
  const Types& types = decoder.types();
  const Type pointee = pointer.type().pointee();
  if (!pointee.scalar().is_number() || types[pointee].cells == 3) {
    Unsupported("a cooperative matrix behind this type of pointer");
  }
  op.in = {decoder.ValueOf(pointer), decoder.ValueOf(stride), decoder.ValueOf(matrix)};

  const auto [rows, columns] = SizeOfMatrix(decoder, matrix.type());
  const uint32_t scalar_size = types[pointee].width / 8;
  const uint32_t component_size = op.in[2].width / 8;
  Program& program = decoder.program();
  const bool has_layout = AddressingOf(pointer, program) == Addressing::kExplicitLayout;
  const uint32_t unit_size = has_layout ? std::min(scalar_size, component_size) : scalar_size;
  MatrixAccess access = {
      .lines = is_column_major ? columns : rows,
      .line_length = is_column_major ? rows : columns,
      .is_column_major = is_column_major,
      .is_private = decoder.has_private_accesses() &&
                    !(operation.word(layout_position + 2) &
                      static_cast<uint32_t>(spv::MemoryAccessMask::NonPrivatePointer)),
      .pointee_size = scalar_size * types[pointee].cells,
      .unit_size = unit_size,
      .unit_step = has_layout ? unit_size : kBytesPerWorkgroupCell};
  if (access.line_length * component_size % unit_size != 0) {
    Unsupported("a cooperative matrix that ends inside a Workgroup scalar");
  }
  if (has_layout) program.smallest_scalar = std::min(program.smallest_scalar, unit_size);
  if (const Type array = ParentOf(pointer); array.Is(Op::OpTypeArray)) {
    op.in[3] = decoder.ValueOf(pointer.operand(pointer.word_count() - 1));
    access.array_length = types[array].length;
  }
  op.literal = program.matrix_accesses.size();
  program.matrix_accesses.push_back(access);
  return RunTogether(op, Scope::kSubgroup, is_store ? StoreMatrix : LoadMatrix);
}

}  // namespace morph::interpreter
