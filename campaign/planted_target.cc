// planted_target FAULTS IN OUT
//
// A compiler for tests. It copies its input, unless that sets off one of the faults in the list
// FAULTS. Several kinds of step can add each thing that does.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "spirv/unified1/spirv.hpp11"

namespace {

using spv::Op;

constexpr size_t kHeaderWords = 5;

struct Instruction {
  Op opcode;
  // The type, the result and the operands, as far as it has those.
  std::vector<uint32_t> words;
};

class Compiler {
 public:
  Compiler(const std::string& faults, const char* path) : faults_("," + faults + ",") {
    std::vector<uint32_t> words;
    std::ifstream in(path, std::ios::binary);
    for (uint32_t word = 0; in.read(reinterpret_cast<char*>(&word), sizeof(word));)
      words.push_back(word);
    header_.assign(words.data(), words.data() + kHeaderWords);
    for (const uint32_t* at = words.data() + kHeaderWords; at < words.data() + words.size();
         at += *at >> 16) {
      code_.push_back({static_cast<Op>(*at & 0xFFFF), {at + 1, at + (*at >> 16)}});
      bool has_result = false, has_type = false;
      spv::HasResultAndType(code_.back().opcode, &has_result, &has_type);
      if (has_result) definitions_[at[has_type ? 2 : 1]] = code_.back();
    }
  }

  // Gives the exit code.
  int Fail(const char* path) const {
    if (Fires("slow-crash", Op::OpISubBorrow) && Find(Op::OpCompositeInsert) != nullptr) {
      sleep(2);
      Abort("assertion failed after a while");
    }
    if (Fires("crash", Op::OpCopyMemory)) {
      std::fprintf(stderr, "\033[31m<b>\xFF\033[0m assertion failed for %%%u at %p in %s\n",
                   Find(Op::OpCopyMemory)->words[0], static_cast<const void*>(code_.data()), path);
      std::abort();
    }
    if (Fires("say", Op::OpCopyMemory)) Abort(std::getenv("SAY"));
    if (Fires("reject", Op::OpISubBorrow)) {
      std::fprintf(stderr, "error: no borrows, such as %%%u\n", Find(Op::OpISubBorrow)->words[1]);
      return 1;
    }
    while (Fires("hang", Op::OpIAddCarry)) pause();
    return 0;
  }

  void Miscompile() {
    if (Fires("invalid", Op::OpCompositeInsert)) header_[3] = 1;
    const bool is_wrong = Fires("wrong", Op::OpCopyObject);
    Op previous = Op::OpNop;
    for (Instruction& inst : code_) {
      const Op opcode = inst.opcode;
      // Every unsigned quotient becomes a bitwise and, and every product of floats a sum.
      if (is_wrong && opcode == Op::OpUDiv) inst.opcode = Op::OpBitwiseAnd;
      if (is_wrong && opcode == Op::OpFMul) inst.opcode = Op::OpFAdd;
      ApplyDozen(inst, std::exchange(previous, opcode));
    }
  }

  void Write(const char* path) const {
    std::vector<uint32_t> words = header_;
    for (const auto& [opcode, operands] : code_) {
      if (opcode == Op::Max) continue;
      words.push_back((operands.size() + 1) << 16 | static_cast<uint32_t>(opcode));
      words.insert(words.end(), operands.begin(), operands.end());
    }
    if (Fires("truncate", Op::OpCopyMemory)) words.resize(words.size() * 2 / 3);
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(words.data()),
               static_cast<std::streamsize>(words.size() * 4));
    if (Fires("huge", Op::OpCopyMemory) && truncate(path, int64_t{3} << 30) != 0) std::abort();
  }

 private:
  [[noreturn]] static void Abort(const char* message) {
    std::fprintf(stderr, "%s\n", message);
    std::abort();
  }
  bool Has(const std::string& fault) const {
    return faults_.find("," + fault + ",") != std::string::npos;
  }
  const Instruction* Find(Op opcode) const {
    const auto found = std::ranges::find(code_, opcode, &Instruction::opcode);
    return found == code_.end() ? nullptr : &*found;
  }
  bool Fires(const char* fault, Op opcode) const { return Has(fault) && Find(opcode) != nullptr; }

  // Nine miscompilations, "a" to "i", and three crashes that print nothing, "x" to "z".
  void ApplyDozen(Instruction& inst, Op previous) {
    constexpr uint32_t kSMin = 39, kSMax = 42;
    std::vector<uint32_t>& words = inst.words;
    const auto is = [&](const char* fault, Op opcode) {
      return inst.opcode == opcode && Has(fault);
    };
    const auto is_fed_by = [&](Op opcode, std::initializer_list<size_t> positions) {
      return std::ranges::any_of(positions,
                                 [&](size_t i) { return definitions_[words[i]].opcode == opcode; });
    };
    if (is("a", Op::OpISub) && is_fed_by(Op::OpCopyObject, {2, 3})) {
      std::swap(words[2], words[3]);
    } else if (is("b", Op::OpExtInst) && (words[3] == kSMin || words[3] == kSMax)) {
      --words[3];
    } else if (is("c", Op::OpStore) && previous == Op::OpCopyMemory) {
      inst.opcode = Op::Max;
    } else if (is("d", Op::OpSelect) && is_fed_by(Op::OpCompositeConstruct, {2})) {
      std::swap(words[3], words[4]);
    } else if (is("e", Op::OpCompositeInsert)) {
      inst = {Op::OpCopyObject, {words[0], words[1], words[3]}};
    } else if (is("f", Op::OpLogicalOr)) {
      inst.opcode = Op::OpLogicalAnd;
    } else if (is("g", Op::OpIMul) && is_fed_by(Op::OpSelect, {2, 3})) {
      inst.opcode = Op::OpIAdd;
    } else if (is("h", Op::OpNot) && is_fed_by(Op::OpLoad, {2})) {
      inst.opcode = Op::OpCopyObject;
    } else if (is("i", Op::OpBitReverse)) {
      inst.opcode = Op::OpNot;
    } else if ((is("x", Op::OpTypeFunction) && words.size() >= 2 + 12) ||
               (is("y", Op::OpShiftLeftLogical) && is_fed_by(Op::OpSelect, {2})) ||
               (is("z", Op::OpBitwiseXor) && is_fed_by(Op::OpBitFieldUExtract, {2}))) {
      std::raise(SIGSEGV);
    }
  }

  const std::string faults_;
  std::vector<uint32_t> header_;
  std::vector<Instruction> code_;
  std::map<uint32_t, Instruction> definitions_;
};

}  // namespace

int main(int /*argc*/, char** argv) {
  Compiler compiler(argv[1], argv[2]);
  if (const int code = compiler.Fail(argv[2])) return code;
  compiler.Miscompile();
  compiler.Write(argv[3]);
}
