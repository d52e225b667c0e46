// A probe that runs a random graph along paths which the input forces. Its blocks log themselves,
// and the values that reach them, in a running hash.

#ifndef GENERATORS_CONTROL_FLOW_GRAPH_PROBE_H_
#define GENERATORS_CONTROL_FLOW_GRAPH_PROBE_H_

#include <cstdint>

#include "generator/generator.h"
#include "generators/control_flow/graph.h"

namespace morph::generator {

struct GraphStyle {
  GraphShape shape;
  // The chance that the graph is a function of its own, which is called up to three times.
  uint32_t function_percent = 15;
  // Without this, it has returns only if it is such a function.
  bool may_end_invocation = false;
  // The chance that a branch is on a constant, on a flag, or on what an earlier branch tested.
  uint32_t known_percent = 8;
  // The chances that the probe has variables which blocks assign and exchange; that it has values
  // which are used far from their definitions; and that these go through phis.
  uint32_t variables_percent = 25;
  uint32_t values_percent = 35;
  uint32_t phis_percent = 50;
};

bool WriteGraphProbe(ProbeBuilder& b, GraphStyle style);

}  // namespace morph::generator

#endif  // GENERATORS_CONTROL_FLOW_GRAPH_PROBE_H_
