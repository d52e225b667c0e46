#ifndef TOOLS_OUT_OF_MEMORY_H_
#define TOOLS_OUT_OF_MEMORY_H_

namespace morph {

// From now on, a failed allocation on any thread prints a message and exits with 6. So does a
// thread that cannot be started.
void ExitWhenMemoryRunsOut();

}  // namespace morph

#endif  // TOOLS_OUT_OF_MEMORY_H_
