// The data that flows through a graph: variables, values, and phis that choose among them.

#ifndef GENERATORS_CONTROL_FLOW_TRAFFIC_H_
#define GENERATORS_CONTROL_FLOW_TRAFFIC_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "generator/generator.h"
#include "generators/control_flow/graph.h"

namespace morph::generator {

class Traffic {
 public:
  struct Options {
    uint32_t variables = 0;
    bool has_values = false;
    bool has_phis = false;
  };

  // Make it in the graph's entry. All that it carries has the type of `seed`, and goes to the hash
  // at `log`.
  Traffic(ProbeBuilder& b, const Graph& graph, const Options& options, Inst seed, Inst log);

  // Call these for each node, in the order of layout.
  void WritePhis(uint32_t node);
  void WriteStatements(uint32_t node);
  // Before control leaves the graph.
  void LogVariables();
  // A constant, or a value that is available at the end of the node so far.
  Inst DrawValue(uint32_t node);
  // Once every node is written.
  void FillPhis(absl::Span<const Label> labels, const std::vector<bool>& is_visited);

 private:
  void Define(uint32_t node, Inst value);
  void Assign(uint32_t node);

  ProbeBuilder& b_;
  Random& random_;
  const Graph& graph_;
  const Options options_;
  const Type type_;
  const Inst log_;
  std::vector<Inst> variables_;
  // For each node. Its phis are among its values.
  std::vector<std::vector<Inst>> values_, phis_, to_log_;
};

}  // namespace morph::generator

#endif  // GENERATORS_CONTROL_FLOW_TRAFFIC_H_
