#include "execution/process/child.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>

#include "execution/process/signals.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

using Kind = Ending::Kind;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::unique_ptr<Child> Shell(const std::string& script) {
  return Child::Start({{"sh", "-c", script}}).value();
}

// A pipe that children inherit, which closes once they are all dead.
class Witness {
 public:
  Witness() { EXPECT_EQ(pipe(ends_), 0); }

  bool SeesAllEnd() {
    close(ends_[1]);
    pollfd closed = {ends_[0], POLLIN};
    return poll(&closed, 1, 30'000) == 1;
  }

 private:
  int ends_[2] = {};
};

TEST(Child, GivesItsEndingAndOutput) {
  const auto child = Shell("cat; echo out; echo err >&2; exit 3");
  EXPECT_EQ(Describe(child->Await({}), {}), "exited with code 3");
  EXPECT_EQ(child->Output(), "out\nerr");
  EXPECT_THAT(Describe(Shell("kill -SEGV $$")->Await({}), {}), StartsWith("died of signal 11"));
}

TEST(Child, TakesADirectoryAndVariables) {
  const auto child = Child::Start({{"sh", "-c", "echo $A; pwd"}, {{"A", "b c"}}, "/"}).value();
  EXPECT_TRUE(child->Await({}).is_success());
  EXPECT_EQ(child->Output(), "b c\n/");
}

TEST(Child, NamesAMissingProgram) {
  EXPECT_THAT(Child::Start({{"no-such-program"}}).status().message(),
              HasSubstr("no-such-program: No such file"));
}

TEST(Child, KeepsBothEndsOfLongOutput) {
  const auto child = Shell("seq 100000");
  child->Await({});
  EXPECT_THAT(child->Output(), AllOf(StartsWith("1\n2\n"), HasSubstr("[...]"), EndsWith("100000")));
}

TEST(Child, EndsTheWholeGroupAtTheTimeLimit) {
  Witness witness;
  EXPECT_EQ(Shell("sleep 600 & sleep 600")->Await({.time = absl::Milliseconds(50)}).kind,
            Kind::kTimedOut);
  EXPECT_TRUE(witness.SeesAllEnd());
}

TEST(Child, CountsTheMemoryOfItsDescendants) {
  EXPECT_EQ(Shell("head -c 200000000 /dev/zero | tail -c 200000000 | sleep 600")
                ->Await({.memory = 50 << 20})
                .kind,
            Kind::kOutOfMemory);
}

TEST(Child, DiesWithAParentThatIsKilled) {
  Witness witness;
  const pid_t parent = fork();
  if (parent == 0) {
    const auto child = Shell("sleep 600 & sleep 600");
    std::raise(SIGKILL);
  }
  waitpid(parent, nullptr, 0);
  EXPECT_TRUE(witness.SeesAllEnd());
}

TEST(Child, IsEndedByAnInterruption) {
  const InterruptionScope scope;
  EXPECT_EQ(Shell("kill -INT $PPID; sleep 600")->Await({}).kind, Kind::kInterrupted);
}

}  // namespace
}  // namespace morph
