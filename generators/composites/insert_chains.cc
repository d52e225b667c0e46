// b = insert(x, a, [0][1]); c = insert(y, b, [0]); d = insert(z, c, [0][0]);
// observe(d[0], a[0][1]);
//
// The paths fill one container or nearly so, repeat, and overlap. A part of the chain may be in a
// branch, a loop or a function, and earlier links are read after later ones are made.

#include <cstdint>
#include <vector>

#include "generator/generator.h"
#include "generators/composites/composer.h"

namespace morph::generator::composites {
namespace {

std::vector<Path> DrawPaths(Random& random, Type type) {
  std::vector<Path> paths = {random.Pick(AllPaths(type))};
  if (random.Percent(55)) {
    Path container = paths[0];
    container.pop_back();
    paths.clear();
    for (uint32_t i = 0; i < type.ComponentAt(container).component_count(); ++i) {
      paths.push_back(Joined(container, {i}));
    }
    if (random.Percent(60)) random.Shuffle(paths);
    // As many inserts as members, and yet one is missed.
    if (random.Percent(15)) paths.back() = DrawNearPath(random, type, paths[0]);
    if (paths.size() > 1 && random.Percent(10)) paths.pop_back();
  }
  for (uint32_t count = random.Below(paths.size() == 1 ? 4 : 3); count > 0; --count) {
    const Path near = DrawNearPath(random, type, random.Pick(paths));
    paths.insert(paths.begin() + random.Below(paths.size() + 1), near);
  }
  return paths;
}

class Chain {
 public:
  explicit Chain(ProbeBuilder& b) : b_(b), random_(b.random()), composer_(b) {}

  void Run() {
    const Type type = DrawComposite(b_, random_.Between(1, 3), random_.Between(6, 12));
    const std::vector<Path> paths = DrawPaths(random_, type);
    std::vector<Value> links = {composer_.Base(type)};
    const size_t detour = random_.Percent(40) ? random_.Below(paths.size()) : paths.size();
    for (size_t i = 0; i < paths.size();) {
      const size_t count = i == detour ? random_.Between(1, paths.size() - i) : 1;
      links.push_back(i == detour ? Detour(links.back(), {&paths[i], count})
                                  : Insert(links.back(), paths[i], random_.Pick(links)));
      i += count;
    }
    // A second chain that forks from the first.
    if (random_.Percent(15)) {
      const Path path = DrawNearPath(random_, type, random_.Pick(paths));
      composer_.Observe(Insert(random_.Pick(links), path, links.back()));
    }
    const bool is_whole = random_.Percent(55);
    if (is_whole) composer_.Observe(links.back());
    for (uint32_t count = is_whole ? 0 : random_.Between(2, 3); count > 0; --count) {
      ObserveNear(links.back(), random_.Pick(paths));
    }
    while (random_.Percent(35)) {
      const Value link = random_.Pick(links);
      composer_.Observe(composer_.Extract(link, random_.Pick(paths)));
    }
  }

 private:
  // The new part is fresh, or comes from the donor.
  Value Insert(Value into, const Path& path, Value donor) {
    const Type type = into.type().ComponentAt(path);
    if (random_.Percent(70)) return composer_.Insert(composer_.Fresh(type), into, path);
    const Path from = random_.Pick(PathsTo(into.type(), type));
    Value part = composer_.Extract(donor, from);
    if (from == path && random_.Percent(80)) part = composer_.Changed(part);
    return composer_.Insert(part, into, path);
  }

  Value Detour(Value start, absl::Span<const Path> paths) {
    if (random_.Percent(10)) return composer_.Copied(Insert(start, paths[0], start));
    const bool is_call = random_.Percent(15);
    const auto step = [&](Value entry) {
      // In a loop, an insert into a value from outside must leave that value as it was.
      const Value source = !is_call && random_.Percent(20) ? start : entry;
      const uint32_t read = random_.Below(4);
      if (read == 0) composer_.Observe(composer_.Extract(source, paths[0]));
      Value value = source;
      for (const Path& path : paths) value = Insert(value, path, entry);
      if (random_.Percent(30)) value = composer_.Changed(value);
      if (read == 1) composer_.Observe(composer_.Extract(source, paths[0]));
      return value;
    };
    return is_call ? composer_.InFunction(start, step) : composer_.InControlFlow(start, step);
  }

  void ObserveNear(Value value, const Path& path) {
    composer_.Observe(composer_.Extract(value, DrawNearPath(random_, value.type(), path)));
  }

  ProbeBuilder& b_;
  Random& random_;
  Composer composer_;
};

bool Generate(ProbeBuilder& b) {
  Chain(b).Run();
  return true;
}

const RegisterGenerator kGenerator({
    .name = "insert_chains",
    .summary = "Chains of inserts whose paths cover, repeat and overlap, and extracts from them.",
    .family = "composites",
    .weight = 8,
    .generate = Generate,
});

}  // namespace
}  // namespace morph::generator::composites
