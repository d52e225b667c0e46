"""C++ targets that compile against the precompiled library headers."""

# Any file may use these, as it may the standard library.
_BASE_DEPS = [
    Label("//third_party:abseil"),
    Label("//third_party:glog"),
]

def precompiled_header(name, copts = []):
    """Precompiles precompiled.cc. The compiler writes the header in place of the object file."""
    native.cc_library(
        name = name + "_object",
        srcs = ["precompiled.cc"],
        copts = copts + [
            "-Xclang=-emit-pch",
            "-Xclang=-fno-pch-timestamp",
            "-Xclang=-fmodules-embed-all-files",
            "-fpch-instantiate-templates",
        ],
        linkstatic = True,
        tags = ["manual", "no-tidy"],
    )
    native.filegroup(name = name, srcs = [name + "_object"], output_group = "compilation_outputs")

def _library(name, header, copts = [], deps = [], **kwargs):
    native.cc_library(
        name = name,
        additional_compiler_inputs = [header],
        copts = copts + [
            "-Xclang=-include-pch",
            "-Xclang=$(location %s)" % header,
            "-Xclang=-fno-validate-pch",
        ],
        deps = deps + _BASE_DEPS,
        linkstatic = True,
        **kwargs
    )

def morph_library(name, **kwargs):
    """A cc_library."""
    _library(name, Label("//build:library_headers"), **kwargs)

def morph_binary(name, srcs, deps = [], copts = [], testonly = False, visibility = None, **kwargs):
    """A cc_binary, and the library NAME_main, from which others can link it with more plugins."""
    common = {"testonly": testonly, "visibility": visibility}
    morph_library(name + "_main", srcs = srcs, deps = deps, copts = copts, alwayslink = True, **common)
    native.cc_binary(name = name, deps = [name + "_main"], **(common | kwargs))

def morph_test_library(name, deps = [], copts = [], **kwargs):
    """A cc_library that uses googletest. It is not optimised, so that it compiles quickly."""
    _library(
        name,
        Label("//build:test_headers"),
        copts = copts + ["-O0"],
        deps = deps + [Label("//third_party:googletest")],
        testonly = True,
        **kwargs
    )

def morph_test(name, srcs = None, deps = [], copts = [], size = "small", cases_tags = [], **kwargs):
    """A googletest cc_test, from NAME.cc by default."""
    morph_test_library(name + "_cases", srcs = srcs or [name + ".cc"], deps = deps, copts = copts, alwayslink = True, tags = cases_tags)
    native.cc_test(name = name, deps = [name + "_cases"], size = size, **kwargs)
