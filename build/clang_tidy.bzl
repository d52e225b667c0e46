"""Runs clang-tidy as a build action, so that only what changed is checked again.

It reads the precompiled headers, so it must be the same release as the compiler. Releases before 22
also match every library header, which makes them six times slower.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@spirv_morph_environment//:environment.bzl", "PREFIX")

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

def _clang_tidy_impl(target, ctx):
    if ctx.rule.kind != "cc_library" or "no-tidy" in ctx.rule.attr.tags:
        return []
    headers = cc_common.merge_compilation_contexts(compilation_contexts = [
        library[CcInfo].compilation_context
        for library in [target] + ctx.rule.attr.implementation_deps
    ])
    flags = _flags(ctx, headers)
    stamps = []
    for source in ctx.rule.files.srcs:
        if not source.is_source or source.extension != "cc":
            continue
        stamp = ctx.actions.declare_file("%s.%s.tidy" % (ctx.label.name, source.basename))
        ctx.actions.run_shell(
            # The log is shown only on failure: a clean run still counts the warnings it hid.
            command = 'log="$1"; shift; "$@" >"$log" 2>&1 || { cat "$log"; exit 1; }',
            arguments = [stamp.path, PREFIX + "/bin/clang-tidy", "--quiet", source.path, "--"] + flags[1:] + [
                "--target=x86_64-conda-linux-gnu",
                "--sysroot=" + PREFIX + "/x86_64-conda-linux-gnu/sysroot",
            ],
            inputs = depset(
                [source, ctx.file._config] + ctx.rule.files.additional_compiler_inputs,
                transitive = [headers.headers],
            ),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(clang_tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy_impl,
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
