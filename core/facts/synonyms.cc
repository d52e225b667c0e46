#include "core/facts/synonyms.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

bool DiffersAtMostInSign(Type a, Type b) {
  return a.scalar().is_int() && b.scalar().is_int() && a.scalar().width() == b.scalar().width() &&
         a.component_count() == b.component_count();
}

bool IsEquation(Inst lhs, Op opcode, absl::Span<const Inst> operands) {
  const Type type = lhs.type();
  const bool is_binary = opcode == Op::OpIAdd || opcode == Op::OpISub;
  const bool is_on_integers =
      is_binary || opcode == Op::OpSNegate || opcode == Op::OpNot || opcode == Op::OpBitcast;
  const auto fits = [&](Inst value) {
    return is_on_integers ? DiffersAtMostInSign(value.type(), type)
                          : value.type() == type && type.scalar().is_bool();
  };
  return (is_on_integers || opcode == Op::OpLogicalNot) && operands.size() == (is_binary ? 2 : 1) &&
         fits(lhs) && std::ranges::all_of(operands, fits);
}

bool Synonyms::AreEqual(const Data& a, const Data& b) const {
  if (a.object == b.object && a.path == b.path) return true;
  const auto place = Locate(a);
  return place.first != 0 && place == Locate(b);
}

absl::Span<const Id> Synonyms::ClassOf(Inst value) const {
  return rows_[Root(value.id() < node_of_id_.size() ? node_of_id_[value.id()] : 0)].ids;
}

void Synonyms::Add(const Data& a, const Data& b) {
  const Node first = Intern(a);
  Merge(first, Intern(b));
}

void Synonyms::AddEquation(Inst lhs, Op opcode, absl::Span<const Inst> operands) {
  if (opcode == Op::OpBitcast) return Add({lhs}, {operands[0]});
  const Equation equation = {Intern({lhs}), opcode, Intern({operands[0]}),
                             operands.size() > 1 ? Intern({operands[1]}) : 0};
  rows_[Root(equation.lhs)].definitions.push_back(equations_.size());
  equations_.push_back(equation);
  Deduce(equation);
}

void Synonyms::ComputeClosure() {
  for (bool changed = true; changed;) {
    changed = MergeEqualWholes();
    for (const Equation& equation : equations_) changed |= Deduce(equation);
  }
}

void Synonyms::Forget(Id id) {
  if (id >= node_of_id_.size() || node_of_id_[id] == 0) return;
  auto& ids = rows_[Root(std::exchange(node_of_id_[id], 0))].ids;
  ids.erase(std::ranges::find(ids, id));
}

Synonyms::Node Synonyms::Root(Node node) const {
  while (rows_[node].parent != 0) node = rows_[node].parent;
  return node;
}

Synonyms::Node Synonyms::PartOf(Node whole, uint32_t index) const {
  const auto& parts = rows_[whole].parts;
  const auto part = std::ranges::lower_bound(parts, std::pair(index, Node{0}));
  return part != parts.end() && part->first == index ? Root(part->second) : 0;
}

std::pair<Synonyms::Node, absl::Span<const uint32_t>> Synonyms::Locate(const Data& data) const {
  const Id id = data.object.id();
  Node node = Root(id < node_of_id_.size() ? node_of_id_[id] : 0);
  absl::Span<const uint32_t> rest = data.path;
  for (; !rest.empty() && PartOf(node, rest.front()); rest.remove_prefix(1)) {
    node = PartOf(node, rest.front());
  }
  return {node, rest};
}

Synonyms::Node Synonyms::NewNode(Type type) {
  rows_.push_back({.type = type.id(), .component_count = type.component_count()});
  return rows_.size() - 1;
}

Synonyms::Node Synonyms::Intern(const Data& data) {
  const Id id = data.object.id();
  Type type = data.object.type();
  if (id >= node_of_id_.size()) node_of_id_.resize(id + 1);
  if (node_of_id_[id] == 0) {
    node_of_id_[id] = NewNode(type);
    rows_.back().ids.push_back(id);
  }
  Node node = Root(node_of_id_[id]);
  for (uint32_t index : data.path) {
    type = type.component(index);
    if (!PartOf(node, index)) {
      const std::pair part(index, NewNode(type));
      auto& parts = rows_[node].parts;
      parts.insert(std::ranges::lower_bound(parts, part), part);
    }
    node = PartOf(node, index);
  }
  return node;
}

bool Synonyms::Merge(Node a, Node b) {
  a = Root(a);
  b = Root(b);
  if (a == b) return false;
  if (rows_[a].weight < rows_[b].weight) std::swap(a, b);
  const Row absorbed = std::exchange(rows_[b], {.parent = a});
  Row& row = rows_[a];
  row.weight += absorbed.weight;
  row.ids.insert(row.ids.end(), absorbed.ids.begin(), absorbed.ids.end());
  row.definitions.insert(row.definitions.end(), absorbed.definitions.begin(),
                         absorbed.definitions.end());
  for (const auto& part : absorbed.parts) {
    if (const Node same = PartOf(a, part.first)) {
      Merge(same, part.second);
    } else {
      row.parts.insert(std::ranges::lower_bound(row.parts, part), part);
    }
  }
  return true;
}

bool Synonyms::Deduce(const Equation& equation) {
  const Node x = Root(equation.first);
  const Node y = Root(equation.second);
  const Op opcode = equation.opcode;
  const bool swap = opcode == Op::OpIAdd && y < x;
  SmallVector<Node> equals = {
      results_.try_emplace({opcode, swap ? y : x, swap ? x : y}, equation.lhs).first->second};

  // Calls `learn` with a and b for each way in which `node` is known to be inner(a, b).
  const auto where = [&](Node node, Op inner, auto learn) {
    for (uint32_t index : rows_[node].definitions) {
      const Equation& other = equations_[index];
      if (other.opcode != inner) continue;
      if (const Node equal = learn(Root(other.first), Root(other.second))) equals.push_back(equal);
    }
  };
  if (opcode == Op::OpISub) {
    // (a + b) - b, (a + b) - a, and a - (a - b).
    where(x, Op::OpIAdd, [&](Node a, Node b) { return b == y ? a : a == y ? b : 0; });
    where(y, Op::OpISub, [&](Node a, Node b) { return a == x ? b : 0; });
  } else if (opcode == Op::OpIAdd) {
    // (a - b) + b, and b + (a - b).
    where(x, Op::OpISub, [&](Node a, Node b) { return b == y ? a : 0; });
    where(y, Op::OpISub, [&](Node a, Node b) { return b == x ? a : 0; });
  } else {
    // Each unary operation undoes itself.
    where(x, opcode, [](Node a, Node) { return a; });
  }
  bool changed = false;
  for (Node equal : equals) changed |= Merge(equation.lhs, equal);
  return changed;
}

bool Synonyms::MergeEqualWholes() {
  absl::flat_hash_map<SmallVector<uint32_t>, Node> wholes;
  bool changed = false;
  for (Node node = 1; node < rows_.size(); ++node) {
    const Row& row = rows_[node];
    if (row.parts.empty() || row.parts.size() != row.component_count) continue;
    SmallVector<uint32_t> contents = {row.type};
    for (const auto& part : row.parts) contents.push_back(Root(part.second));
    changed |= Merge(wholes.try_emplace(std::move(contents), node).first->second, node);
  }
  return changed;
}

}  // namespace morph
