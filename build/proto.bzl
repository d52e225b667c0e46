"""C++ code from .proto files. Bazel's own rules would download protobuf's source."""

load("@spirv_morph_environment//:environment.bzl", "PREFIX")
load(":cc.bzl", "morph_library")

_SchemaInfo = provider("The .proto files that a schema needs.", fields = ["files"])

def _protoc_impl(ctx):
    files = depset([ctx.file.src], transitive = [dep[_SchemaInfo].files for dep in ctx.attr.deps])
    root = ctx.label.workspace_root or "."

    # A schema in another workspace may import ours.
    roots = depset([file.owner.workspace_root or "." for file in files.to_list()])
    ctx.actions.run(
        executable = PREFIX + "/bin/protoc",
        arguments = ["--proto_path=" + each for each in sorted(roots.to_list(), key = len, reverse = True)] + [
            "--proto_path=" + PREFIX + "/include",
            "--cpp_out=" + ctx.bin_dir.path + "/" + root,
            ctx.file.src.path,
        ],
        inputs = files,
        outputs = ctx.outputs.outs,
        mnemonic = "Protoc",
    )
    return [_SchemaInfo(files = files)]

_protoc = rule(
    implementation = _protoc_impl,
    attrs = {
        "deps": attr.label_list(providers = [_SchemaInfo]),
        "outs": attr.output_list(),
        "src": attr.label(allow_single_file = [".proto"]),
    },
)

def morph_proto(name, deps = [], **kwargs):
    """A C++ library of the messages in NAME.proto, which imports those of deps."""
    _protoc(
        name = name + "_schema",
        src = name + ".proto",
        outs = [name + ".pb.cc", name + ".pb.h"],
        deps = [dep + "_schema" for dep in deps],
    )
    morph_library(
        name = name,
        srcs = [name + ".pb.cc"],
        hdrs = [name + ".pb.h"],
        deps = deps + [Label("//third_party:protobuf")],
        **kwargs
    )
