// planted_compiler FAULTS IN OUT
// planted_compiler --list
//
// A compiler with known miscompilations, to measure how many a campaign finds. FAULTS is a list of
// names and sets with commas between, such as "1,2/some-name". They apply in the order of their
// names. It prints nothing about those that fire, as a real compiler would not.

#include <cstdint>
#include <fstream>
#include <iostream>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

int Fail(const std::string& message) {
  std::cerr << "planted_compiler: " << message << "\n";
  return 2;
}

int Compile(const std::string& list, const std::string& in_path, const std::string& out_path) {
  std::set<std::string_view> chosen;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    bool is_known = false;
    for (const Fault& fault : AllFaults()) {
      if (fault.name != item && !fault.name.starts_with(item + "/")) continue;
      chosen.insert(fault.name);
      is_known = true;
    }
    if (!is_known) return Fail("no fault or set is called '" + item + "'; see --list");
  }

  std::ifstream in(in_path, std::ios::binary);
  if (!in) return Fail("cannot read " + in_path);
  std::vector<uint32_t> words;
  for (uint32_t word = 0; in.read(reinterpret_cast<char*>(&word), sizeof(word));)
    words.push_back(word);
  std::unique_ptr<Shader> shader = Shader::Parse(words);
  if (shader == nullptr || in.gcount() != 0) return Fail(in_path + " is not a SPIR-V binary");

  for (const Fault& fault : AllFaults()) {
    if (!chosen.contains(fault.name) || !fault.apply(*shader)) continue;
    // The next fault needs lists that describe the edited module.
    words = shader->Write();
    shader = Shader::Parse(words);
  }

  std::ofstream out(out_path, std::ios::binary);
  out.write(reinterpret_cast<const char*>(words.data()),
            static_cast<std::streamsize>(words.size() * sizeof(uint32_t)));
  return out.flush() ? 0 : Fail("cannot write " + out_path);
}

int Main(const std::vector<std::string>& args) {
  if (args.size() == 3) return Compile(args[0], args[1], args[2]);
  if (args.size() != 1 || args[0] != "--list") return Fail("expected FAULTS IN OUT, or --list");
  for (const Fault& fault : AllFaults())
    std::cout << fault.name << "\t" << fault.fault_class << "\t" << fault.mistake << "\n";
  return 0;
}

}  // namespace
}  // namespace morph::planted

int main(int argc, char** argv) { return morph::planted::Main({argv + 1, argv + argc}); }
