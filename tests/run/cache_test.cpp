#include "core/run/build/cache.h"

#include <gtest/gtest.h>

namespace memlane::run {
namespace {

TEST(Cache, TrimsTheLongestUnusedAndSparesTheRecent) {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  const auto addAged = [&](const std::string& name, int hours) {
    cache.write(name, std::string(100'000, 'x'));
    last_write_time(folder.path() / name, std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  addAged("oldest but used", 9);
  addAged("old", 5);
  addAged("younger", 2);
  ASSERT_TRUE(cache.find("oldest but used"));

  cache.trim(250'000);
  EXPECT_FALSE(exists(folder.path() / "old"));
  EXPECT_TRUE(exists(folder.path() / "younger"));
  cache.trim(0);
  EXPECT_FALSE(cache.find("younger"));
  EXPECT_TRUE(cache.find("oldest but used"));
}

TEST(Cache, NeverReplacesAStoredFile) {
  const TemporaryFolder folder;
  const Cache cache(folder.path());
  cache.write("first", "running");
  cache.write("second", "its twin");
  EXPECT_EQ(cache.store("program", folder.path() / "first"), cache.folder() / "program");
  EXPECT_EQ(cache.store("program", folder.path() / "second"), cache.folder() / "program");
  EXPECT_EQ(cache.read("program"), "running");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
}

TEST(Cache, DigestKeepsItsPartsApart) {
  EXPECT_NE(Digest().add("ab").add("c").name(), Digest().add("a").add("bc").name());
}

}  // namespace
}  // namespace memlane::run
