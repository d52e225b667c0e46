// The tables through which a lone stage is fed and observed. See LoneStage::Port.

#ifndef EXECUTION_PORTS_H_
#define EXECUTION_PORTS_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "execution/test_case.h"

namespace morph {

using Port = LoneStage::Port;

// A row of Port::Kind::kCalls holds the opcode and the integer operands, then the float operands,
// and then the payload or the hit attributes as the call found them.
inline constexpr uint32_t kFirstFloatOfCall = 8;
inline constexpr uint32_t kPayloadOfCall = 16;

// Whether a shader of that stage can be a lone one.
bool RunsAlone(spv::ExecutionModel stage);
// Whether variables of that class pass between shaders as a whole, with no location to match.
bool IsPayload(spv::StorageClass storage);

// Null if the stage has none such.
const Port* FindPort(const LoneStage& stage, Port::Kind kind, uint32_t number = 0);
// Null unless the case is a lone stage, and the resource is one of its ports.
const Port* PortOf(const TestCase& test_case, uint32_t resource);

// The bits of a small float that follows from the seed and the key, and so is the same for every
// module. Built-in inputs get these.
uint64_t GeneratedFloat(const LoneStage& stage, std::initializer_list<uint32_t> key,
                        uint32_t width);
uint64_t GeneratedBelow(const LoneStage& stage, std::initializer_list<uint32_t> key,
                        uint32_t bound);

// On a driver, instance N of a tessellation evaluation shader is corner N modulo this of its own
// patch, since only corners lie in the same place on every driver. Bit 0 of that is u, and bit 1 v.
constexpr uint32_t CornersTried(bool tessellates_isolines) { return tessellates_isolines ? 2 : 3; }

// In bytes.
uint32_t ColumnSize(const Resource& resource);
// Whether a shader can change it.
bool IsWritable(const Port& port, spv::ExecutionModel stage);

// Such as "output location 2".
std::string RoleOf(const Port& port);
// Such as "patch".
std::string_view NameOfInstance(spv::ExecutionModel stage);

// Whether the case has one shader of a suitable stage, and each port has room for its table.
absl::Status CheckPorts(const TestCase& test_case, const LoneStage& stage);

}  // namespace morph

#endif  // EXECUTION_PORTS_H_
