// Which values, and parts of values, hold the same bits wherever both are available.
//
// Equal values form a class. A class knows the classes of its parts, so equal wholes have equal
// parts at once, and the equations that define it. The converse, that equal parts make equal
// wholes, is worked out by ComputeClosure.

#ifndef CORE_FACTS_SYNONYMS_H_
#define CORE_FACTS_SYNONYMS_H_

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {

// A value, or the part of it that a path of indices leads to.
struct Data {
  Type type() const { return object.type().ComponentAt(path); }

  Inst object;
  SmallVector<uint32_t> path = {};
};

// Whether both are integers, or vectors of integers, of one shape and width.
bool DiffersAtMostInSign(Type a, Type b);

// Whether lhs = opcode(operands) is well typed and of a kind that Synonyms reasons with: OpIAdd,
// OpISub, OpSNegate, OpNot, OpLogicalNot, or OpBitcast between integers.
bool IsEquation(Inst lhs, Op opcode, absl::Span<const Inst> operands);

class Synonyms {
 public:
  bool AreEqual(const Data& a, const Data& b) const;
  // The ids that equal the value, its own among them. Empty if nothing is known of it.
  absl::Span<const Id> ClassOf(Inst value) const;

  void Add(const Data& a, const Data& b);
  // The operands must be defined values: (a + b) - b is not a if b may differ at each use.
  void AddEquation(Inst lhs, Op opcode, absl::Span<const Inst> operands);
  void ComputeClosure();
  // What was learnt through the id stays true of the others.
  void Forget(Id id);

 private:
  // Indices of nodes. 0 is none.
  using Node = uint32_t;

  struct Equation {
    Node lhs;
    Op opcode;
    Node first;
    Node second;
  };
  // All but `parent` is kept for the root of each class only.
  struct Row {
    Node parent = 0;
    uint32_t weight = 1;
    Id type = 0;
    uint32_t component_count = 0;
    absl::InlinedVector<Id, 4> ids;
    // Indices in equations_.
    absl::InlinedVector<uint32_t, 4> definitions;
    // An index and the node of that part, in order of index.
    absl::InlinedVector<std::pair<uint32_t, Node>, 2> parts;
  };

  Node Root(Node node) const;
  Node PartOf(Node whole, uint32_t index) const;
  // The deepest known class on the way to the data, and the rest of the path.
  std::pair<Node, absl::Span<const uint32_t>> Locate(const Data& data) const;
  Node NewNode(Type type);
  Node Intern(const Data& data);
  bool Merge(Node a, Node b);
  bool Deduce(const Equation& equation);
  bool MergeEqualWholes();

  std::vector<Row> rows_{1};
  std::vector<Node> node_of_id_;
  std::vector<Equation> equations_;
  // From an operation on two classes to the class of its result.
  absl::flat_hash_map<std::tuple<Op, Node, Node>, Node> results_;
};

}  // namespace morph

#endif  // CORE_FACTS_SYNONYMS_H_
