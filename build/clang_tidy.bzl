"""Runs clang-tidy as a build action, so that only what changed is checked again.

It reads the precompiled headers, so it must be the same release as the compiler. Releases before 22
also match every library header, which makes them six times slower. clang_tidy.py checks a library's
sources in one run, and linted_together gives it those of several libraries.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@spirv_morph_environment//:environment.bzl", "PREFIX")

# The tag of a library that is left to a linted_together.
TOGETHER = "tidy-together"

_UnitInfo = provider("What checking a library takes.", fields = ["sources", "flags", "inputs"])

linted_together = rule(
    doc = "Libraries with the same flags, to be checked in one run.",
    implementation = lambda ctx: [],
    attrs = {"libraries": attr.label_list()},
)

def _flags(ctx, headers):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    variables = cc_common.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        user_compile_flags = [
            ctx.expand_location(flag, ctx.rule.attr.additional_compiler_inputs)
            for flag in ctx.rule.attr.copts
        ],
        use_pic = True,
        quote_include_directories = headers.quote_includes,
        preprocessor_defines = depset(
            [ctx.tokenize(define)[0] for define in ctx.rule.attr.local_defines],
            transitive = [headers.defines],
        ),
    )
    return [toolchain.compiler_executable] + cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = "c++-compile",
        variables = variables,
    )

def _check(ctx, units):
    sources = [source for unit in units for source in unit.sources]
    if not sources:
        return []
    stamp = ctx.actions.declare_file(ctx.label.name + ".tidy")
    ctx.actions.run_shell(
        command = 'stamp="$1"; shift; "$@" && touch "$stamp"',
        arguments = [stamp.path, PREFIX + "/bin/python", ctx.file._script.path] +
                    [source.path for source in sources] + ["--"] + units[0].flags,
        inputs = depset(sources + [ctx.file._script, ctx.file._config], transitive = [unit.inputs for unit in units]),
        outputs = [stamp],
        mnemonic = "ClangTidy",
        progress_message = "Linting %{label}",
    )
    return [OutputGroupInfo(clang_tidy = depset([stamp]))]

def _clang_tidy_impl(target, ctx):
    if ctx.rule.kind == "linted_together":
        return _check(ctx, [library[_UnitInfo] for library in ctx.rule.attr.libraries])
    if ctx.rule.kind != "cc_library" or "no-tidy" in ctx.rule.attr.tags:
        return []
    headers = cc_common.merge_compilation_contexts(compilation_contexts = [
        library[CcInfo].compilation_context
        for library in [target] + ctx.rule.attr.implementation_deps
    ])
    unit = _UnitInfo(
        sources = [file for file in ctx.rule.files.srcs if file.is_source and file.extension == "cc"],
        flags = _flags(ctx, headers),
        inputs = depset(ctx.rule.files.additional_compiler_inputs, transitive = [headers.headers]),
    )
    return [unit] + ([] if TOGETHER in ctx.rule.attr.tags else _check(ctx, [unit]))

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attr_aspects = ["libraries"],
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_script": attr.label(default = ":clang_tidy.py", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
