"""Transformations, passes, generators and reductions: each is one target, with its test, that registers itself."""

load(":cc.bzl", "is_ours", "morph_library", "morph_test", "morph_test_library")
load(":clang_tidy.bzl", "TOGETHER", "linted_together")
load(":join.bzl", "joined_source")

def _header_of(name):
    return native.glob([name + ".h"], allow_empty = True)

def _if_joined(joined, otherwise):
    return select({Label("//build:joined_plugins"): joined, "//conditions:default": otherwise})

def _plugin(name, deps, test_deps, test_tags = []):
    header = _header_of(name)
    source = [name + ".cc"]

    # Another workspace's plugins are in no family, and need have no tests.
    if not is_ours():
        morph_library(name = name, srcs = source, hdrs = header, deps = deps, alwayslink = True)
        if native.glob([name + "_test.cc"], allow_empty = True):
            morph_test(name = name + "_test", deps = [name] + test_deps)
        return
    morph_library(
        name = name,
        # What a header declares must stay in `morph`, so such a plugin is never joined.
        srcs = source if header else _if_joined([], source),
        hdrs = header,
        deps = deps,
        alwayslink = True,
        tags = [TOGETHER],
    )
    morph_test(name = name + "_test", deps = [name] + test_deps, tags = test_tags, cases_tags = [TOGETHER] + test_tags)

def transformation(name, proto = None, deps = []):
    """NAME.cc and NAME_test.cc, whose message is in the morph_proto `proto`.

    By default that is the one in //proto that is named after this package. An optional NAME.h says what a pass must declare before the step applies.
    """
    family = native.package_name().split("/")[-1]
    _plugin(
        name,
        deps + [Label("//core:plugin"), proto or Label("//proto:" + family)],
        [Label("//testing:transformation_fixture")],
        # Wildcards run it as a part of the family's test.
        test_tags = ["manual"],
    )

def fuzzer_pass(name, emits = [], proto = None, deps = []):
    """NAME.cc and NAME_test.cc. `emits` lists the transformations that the pass applies itself.

    `proto` is a morph_proto whose messages it needs besides those of `emits`.
    """
    _plugin(name, deps + emits + ([proto] if proto else []) + [Label("//passes:services")], [Label("//testing:pass_fixture")])

def reduction(name, deps = []):
    """NAME.cc and NAME_test.cc, for the whole-module reducer."""
    _plugin(name, deps + [Label("//reducer:reduction")], [Label("//reducer:reduction_fixture")], test_tags = ["manual"])

def generator(name, deps = []):
    """NAME.cc and NAME_test.cc, which add probes to generated programs."""
    _plugin(name, deps + [Label("//generator:plugin")], [Label("//generator:fixture")], test_tags = ["manual"])

def _family_test(name, plugins, fixture):
    tests = [plugin + "_test.cc" for plugin in plugins]
    joined_source(name = name + "_joined", srcs = tests)
    morph_test_library(
        name = name + "_cases",
        srcs = [name + "_joined"],
        textual_hdrs = tests,
        deps = plugins + [fixture],
        alwayslink = True,
    )
    native.cc_test(name = name, deps = [name + "_cases"], size = "medium")

def plugin_family(name):
    """Gathers this package's plugins, wherever in the BUILD file they are declared."""
    libraries = [source.removesuffix(".cc") for source in native.glob(["*.cc"], exclude = ["*_test.cc"])]
    plugins = [test.removesuffix("_test.cc") for test in native.glob(["*_test.cc"])]
    native.cc_library(name = name, deps = libraries + _if_joined([name + "_joined"], []))

    joinable = [plugin + ".cc" for plugin in plugins if not _header_of(plugin)]
    joined_source(name = name + "_joined_source", srcs = joinable)
    morph_library(
        name = name + "_joined",
        srcs = [name + "_joined_source"],
        textual_hdrs = joinable,
        deps = plugins,
        alwayslink = True,
        tags = ["manual"],
    )

    # A pass's test is linked alone, which shows that the pass's `emits` is complete.
    if native.package_name().startswith("transformations/"):
        _family_test("family_test", plugins, Label("//testing:transformation_fixture"))
    elif native.package_name() == "reductions":
        _family_test("family_test", plugins, Label("//reducer:reduction_fixture"))
    elif native.package_name().startswith("generators/"):
        _family_test("family_test", plugins, Label("//generator:fixture"))

    linted_together(name = name + "_sources", libraries = plugins)
    linted_together(name = name + "_tests", libraries = [plugin + "_test_cases" for plugin in plugins], testonly = True)

def all_plugins(name):
    """Gathers the families below this package."""
    families = native.subpackages(include = ["*"])
    native.cc_library(name = name, deps = ["//%s/%s" % (native.package_name(), family) for family in families])
