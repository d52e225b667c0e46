#include "execution/process/fork_server.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

constexpr char kMark[] = "SPIRV_MORPH_IS_TEST_SERVER";

int Obey(const std::vector<std::string>& arguments) {
  static int runs = 0;
  if (arguments[0] == "crash") std::raise(SIGSEGV);
  if (arguments[0] == "kill-server") kill(getppid(), SIGKILL);
  while (arguments[0] == "hang") pause();
  dprintf(STDERR_FILENO, "run %d of server %d", ++runs, getppid());
  return static_cast<int>(arguments.size());
}

[[gnu::constructor]] void Serve() { ForkServer::ServeIfMarked(kMark, Obey); }

TEST(ForkServer, GivesEachRunAFreshProcessOfOneServer) {
  ForkServer server(kMark);
  const Finished first = server.Run({"a", "", "c"}, {}).value();
  EXPECT_EQ(Describe(first.ending, {}), "exited with code 3");
  EXPECT_THAT(first.printed, testing::StartsWith("run 1 "));
  EXPECT_EQ(server.Run({"crash"}, {}).value().ending.code, SIGSEGV);
  EXPECT_EQ(server.Run({"a"}, {}).value().printed, first.printed);
}

TEST(ForkServer, GoesOnAfterAHang) {
  ForkServer server(kMark);
  EXPECT_EQ(server.Run({"hang"}, {absl::Milliseconds(50)}).value().ending.kind,
            Ending::Kind::kTimedOut);
  EXPECT_EQ(server.Run({"a"}, {}).value().ending.code, 1);
}

TEST(ForkServer, DoesNotBlameARunForItsOwnDeath) {
  ForkServer server(kMark);
  EXPECT_THAT(server.Run({"kill-server"}, {}).status().message(),
              testing::HasSubstr("a helper process died"));
  EXPECT_EQ(server.Run({"a"}, {}).value().ending.code, 1);
}

}  // namespace
}  // namespace morph
