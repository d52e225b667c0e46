// planted_target FAULTS IN OUT
//
// A compiler for tests. It copies its input, unless that has an opcode which sets off one of the
// faults that FAULTS mentions. Several kinds of step can add each of these opcodes.

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

#include "spirv/unified1/spirv.hpp11"

int main(int /*argc*/, char** argv) {
  using spv::Op;
  std::ifstream in(argv[2], std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(in), {});
  auto* const words = reinterpret_cast<uint32_t*>(bytes.data());
  std::map<Op, uint32_t*> last;
  for (size_t i = 5; i < bytes.size() / 4; i += words[i] >> 16) {
    last[static_cast<Op>(words[i] & 0xFFFF)] = &words[i];
  }
  const auto fires = [&](std::string_view fault, Op opcode) {
    return std::string_view(argv[1]).find(fault) != std::string_view::npos && last.contains(opcode);
  };
  if (fires("crash", Op::OpCopyMemory)) {
    std::fprintf(stderr, "\033[31m<b>\xFF\033[0m assertion failed for %%%u at %p in %s\n",
                 last[Op::OpCopyMemory][1], static_cast<void*>(words), argv[2]);
    std::abort();
  }
  if (fires("reject", Op::OpISubBorrow)) {
    std::fprintf(stderr, "error: no borrows, such as %%%u\n", last[Op::OpISubBorrow][2]);
    return 1;
  }
  while (fires("hang", Op::OpIAddCarry)) pause();
  if (fires("invalid", Op::OpCompositeInsert)) words[3] = 1;
  // Every unsigned quotient becomes a bitwise and, and every product of floats a sum.
  for (size_t i = 5; fires("wrong", Op::OpCopyObject) && i < bytes.size() / 4;
       i += words[i] >> 16) {
    const auto opcode = static_cast<Op>(words[i] & 0xFFFF);
    if (opcode != Op::OpUDiv && opcode != Op::OpFMul) continue;
    words[i] =
        5 << 16 | static_cast<uint32_t>(opcode == Op::OpUDiv ? Op::OpBitwiseAnd : Op::OpFAdd);
  }
  std::ofstream(argv[3], std::ios::binary) << bytes;
}
