"""Runs clang-tidy as a build action, so that only what changed is checked again.

It reads the precompiled headers, so it must be the same release as the compiler. Releases before 22
also match every library header, which makes them six times slower. Even so those headers cost 4 s a
run, so small files can be checked together: see linted_together.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@spirv_morph_environment//:environment.bzl", "PREFIX")

# The tag of a library that is left to a linted_together.
TOGETHER = "tidy-together"

_UnitInfo = provider("What checking a library takes.", fields = ["sources", "flags", "inputs"])

linted_together = rule(
    doc = "Libraries with the same flags, and all their code in anonymous namespaces within `morph`.",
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

def _check(ctx, source, flags, inputs):
    stamp = ctx.actions.declare_file("%s.%s.tidy" % (ctx.label.name, source.basename))
    ctx.actions.run_shell(
        # The log is shown only on failure: a clean run still counts the warnings it hid.
        command = 'log="$1"; shift; "$@" >"$log" 2>&1 || { cat "$log"; exit 1; }',
        arguments = [
            stamp.path,
            PREFIX + "/bin/clang-tidy",
            "--quiet",
            "--config-file=" + ctx.file._config.path,
            source.path,
            "--",
        ] + flags[1:] + [
            "--target=x86_64-conda-linux-gnu",
            "--sysroot=" + PREFIX + "/x86_64-conda-linux-gnu/sysroot",
        ],
        inputs = depset([source, ctx.file._config], transitive = inputs),
        outputs = [stamp],
        mnemonic = "ClangTidy",
        progress_message = "Linting " + source.short_path,
    )
    return stamp

def _check_together(ctx, units):
    sources = [source for unit in units for source in unit.sources]
    joined = ctx.actions.declare_file(ctx.label.name + ".cc")

    # Every header comes first. Each source then gets a namespace of its own, so that names may repeat.
    ctx.actions.run_shell(
        command = """exec >"$1"; shift
            grep -h '^#include' "$@" | sort -u
            for source; do
              printf '#define morph morph::file%d\\n#include "%s"  // NOLINT\\n#undef morph\\n' $((++n)) "$source"
            done""",
        arguments = [file.path for file in [joined] + sources],
        inputs = sources,
        outputs = [joined],
    )
    return _check(ctx, joined, units[0].flags, [depset(sources)] + [unit.inputs for unit in units])

def _clang_tidy_impl(target, ctx):
    if ctx.rule.kind == "linted_together" and ctx.rule.attr.libraries:
        units = [library[_UnitInfo] for library in ctx.rule.attr.libraries]
        return [OutputGroupInfo(clang_tidy = depset([_check_together(ctx, units)]))]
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
    if TOGETHER in ctx.rule.attr.tags:
        return [unit]
    stamps = [_check(ctx, source, unit.flags, [unit.inputs]) for source in unit.sources]
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attr_aspects = ["libraries"],
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
