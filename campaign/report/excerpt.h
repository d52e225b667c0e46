// The part of a module's code that a reader of a bug report should look at.

#ifndef CAMPAIGN_REPORT_EXCERPT_H_
#define CAMPAIGN_REPORT_EXCERPT_H_

#include <string>
#include <string_view>
#include <vector>

#include "campaign/oracles/symptom.h"
#include "campaign/report/disassembly.h"
#include "execution/test_case.h"

namespace morph::campaign {

// The instructions that may write the wrong value. `module` is the case's compute or fragment
// shader.
std::vector<Inst> WritersOf(const WrongOutput& output, const TestCase& test_case,
                            const Module& module);

// The functions, with the constants and variables that they use. If those are long, only what
// `roots` depend on: a backward slice, through values, memory, calls and enclosing branches. It is
// for reading, and may miss a dependence. A lone root gets `remark` as a comment.
std::string Excerpt(const Disassembly& code, const std::vector<Inst>& roots,
                    std::string_view remark);

// For a module that may be invalid. If it is long, only the lines with an id that `message` has.
std::string ExcerptOfInvalid(const Words& words, std::string_view message);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REPORT_EXCERPT_H_
