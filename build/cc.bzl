"""C++ targets that compile against precompiled headers, on which a small source would spend most of its time."""

# Any file may use these, as it may the standard library.
_BASE_DEPS = [
    Label("//third_party:abseil"),
    Label("//third_party:glog"),
]

# The packages that precompile headers. Each builds on the one before it.
_IR = ["//build", "//core/ir"]
_PLUGINS = _IR + ["//core"]
_GENERATORS = _IR + ["//generator"]
_CAMPAIGNS = _PLUGINS + ["//campaign"]

# The first that starts a package's name counts. Any other package has only the libraries' headers.
_LAYERS_BY_FOLDER = [
    ("core/ir/", ["//build"]),
    ("core/", _IR),
    ("execution/", _IR),
    ("generator/", _IR),
    ("generators/", _GENERATORS),
    ("mutator/", _PLUGINS),
    ("passes/", _PLUGINS),
    ("reducer/", _PLUGINS),
    ("reductions/", _PLUGINS),
    # It has an IR of its own, with the same names.
    ("testing/planted/", ["//build"]),
    ("testing/", _PLUGINS),
    ("transformations/", _PLUGINS),
    ("campaign/", _CAMPAIGNS),
    ("tools/", _CAMPAIGNS),
]

# Tests are not optimised, so that they compile quickly.
_TEST_COPTS = ["-O0"]

def is_ours():
    """Whether the package that is being loaded is in this workspace, and not in one that uses it."""
    return native.repository_name().lstrip("@") == Label("//build").workspace_name

def _layers():
    for folder, layers in _LAYERS_BY_FOLDER:
        if is_ours() and (native.package_name() + "/").startswith(folder):
            return layers
    return ["//build"]

def _library(name, layers, is_test, copts = [], deps = [], **kwargs):
    headers = [Label(layer + (":precompiled_for_tests" if is_test else ":precompiled")) for layer in layers]
    native.cc_library(
        name = name,
        additional_compiler_inputs = headers,
        copts = copts + (_TEST_COPTS if is_test else []) + ([
            "-Xclang=-include-pch",
            "-Xclang=$(location %s)" % headers[-1],
            "-Xclang=-fno-validate-pch",
        ] if headers else []),
        deps = deps + _BASE_DEPS,
        linkstatic = True,
        **kwargs
    )

def precompiled_headers(name, deps = []):
    """Precompiles NAME.cc, and again for tests. The compiler writes each in place of the object file."""
    own = "//" + native.package_name()
    chain = [layers for layers in (_CAMPAIGNS, _GENERATORS) if own in layers][0]
    for suffix, is_test in (("", False), ("_for_tests", True)):
        _library(
            name + suffix + "_object",
            chain[:chain.index(own)],
            is_test,
            srcs = [name + ".cc"],
            copts = (["-DMORPH_TEST_HEADERS"] if is_test and own == "//build" else []) + [
                "-Xclang=-emit-pch",
                "-Xclang=-fno-pch-timestamp",
                "-Xclang=-fmodules-embed-all-files",
                "-fpch-instantiate-templates",
            ],
            deps = deps,
            tags = ["manual", "no-tidy"],
        )
        native.filegroup(
            name = name + suffix,
            srcs = [name + suffix + "_object"],
            output_group = "compilation_outputs",
            tags = ["manual"],
            visibility = ["//visibility:public"],
        )

def morph_library(name, **kwargs):
    """A cc_library."""
    _library(name, _layers(), False, **kwargs)

def morph_binary(name, srcs, deps = [], copts = [], testonly = False, visibility = None, **kwargs):
    """A cc_binary, and the library NAME_main, from which others can link it with more plugins."""
    common = {"testonly": testonly, "visibility": visibility}
    morph_library(name + "_main", srcs = srcs, deps = deps, copts = copts, alwayslink = True, **common)
    native.cc_binary(name = name, deps = [name + "_main"], **(common | kwargs))

def morph_test_library(name, deps = [], **kwargs):
    """A cc_library that uses googletest."""
    _library(name, _layers(), True, deps = deps + [Label("//third_party:googletest")], testonly = True, **kwargs)

def morph_test(name, srcs = None, deps = [], copts = [], size = "small", cases_tags = [], **kwargs):
    """A googletest cc_test, from NAME.cc by default."""
    morph_test_library(name + "_cases", srcs = srcs or [name + ".cc"], deps = deps, copts = copts, alwayslink = True, tags = cases_tags)
    native.cc_test(name = name, deps = [name + "_cases"], size = size, **kwargs)
