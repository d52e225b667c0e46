"""Transformations, passes and reductions: each is one target, with its test, that registers itself."""

load(":cc.bzl", "morph_library", "morph_test")
load(":clang_tidy.bzl", "TOGETHER", "linted_together")

def _header_of(name):
    return native.glob([name + ".h"], allow_empty = True)

def _plugin(name, deps, test_deps):
    header = _header_of(name)
    morph_library(name = name, srcs = [name + ".cc"], hdrs = header, deps = deps, alwayslink = True, tags = [] if header else [TOGETHER])
    morph_test(name = name + "_test", deps = [name] + test_deps, cases_tags = [TOGETHER])

def transformation(name, deps = []):
    """NAME.cc and NAME_test.cc, whose message is in the .proto file named after this package.

    An optional NAME.h says what a pass must declare before the step applies.
    """
    family = native.package_name().split("/")[-1]
    _plugin(
        name,
        deps + [Label("//core:plugin"), Label("//proto:" + family)],
        [Label("//testing:transformation_fixture")],
    )

def fuzzer_pass(name, emits = [], deps = []):
    """NAME.cc and NAME_test.cc. `emits` lists the transformations that the pass applies itself."""
    _plugin(name, deps + emits + [Label("//passes:services")], [Label("//testing:pass_fixture")])

def reduction(name):
    """NAME.cc and NAME_test.cc, for the whole-module reducer."""
    _plugin(name, [Label("//reducer:reduction")], [Label("//reducer:reduction_fixture")])

def plugin_family(name):
    """Gathers this package's plugins, wherever in the BUILD file they are declared."""
    sources = native.glob(["*.cc"], exclude = ["*_test.cc"])
    native.cc_library(name = name, deps = [source.removesuffix(".cc") for source in sources])
    plugins = [test.removesuffix("_test.cc") for test in native.glob(["*_test.cc"])]
    linted_together(name = name + "_sources", libraries = [plugin for plugin in plugins if not _header_of(plugin)])
    linted_together(name = name + "_tests", libraries = [plugin + "_test_cases" for plugin in plugins], testonly = True)

def all_plugins(name):
    """Gathers the families below this package."""
    families = native.subpackages(include = ["*"])
    native.cc_library(name = name, deps = ["//%s/%s" % (native.package_name(), family) for family in families])
