"""Compiles many small sources as one, since each spends most of its time on the same headers."""

def _joined_source_impl(ctx):
    joined = ctx.actions.declare_file(ctx.label.name + ".cc")

    # Every header comes first. Each source then gets a namespace of its own, so that names may repeat.
    ctx.actions.run_shell(
        command = """exec >"$1"; root="$2"; shift 2
            grep -h '^#include' "$@" </dev/null | sort -u
            for source; do
              n=$((n + 1))
              sed -n "s/^namespace morph::\\(.*\\) {$/namespace morph::file$n::\\1 { using namespace ::morph::\\1; }/p" "$source"
              printf '#define morph morph::file%d\\n#include "%s"\\n#undef morph\\n' $n "${source#"$root"/}"
            done""",
        arguments = [joined.path, ctx.label.workspace_root or "."] + [file.path for file in ctx.files.srcs],
        inputs = ctx.files.srcs,
        outputs = [joined],
        mnemonic = "JoinSources",
    )
    return [DefaultInfo(files = depset([joined]))]

joined_source = rule(
    doc = "A source that includes others, which have all their code in anonymous namespaces within `morph`.",
    implementation = _joined_source_impl,
    attrs = {"srcs": attr.label_list(allow_files = [".cc"])},
)
