"""A relocatable archive of programs and other files."""

load("@spirv_morph_environment//:environment.bzl", "PREFIX")

def _path(place, file):
    if place.endswith("/**"):
        return place.removesuffix("**") + file.path.removeprefix(file.owner.workspace_root + "/")
    return place + (file.basename if place.endswith("/") else "")

def _archive_impl(ctx):
    placed = [
        (_path(place, file), file)
        for target, places in ctx.attr.places.items()
        for file in target.files.to_list()
        for place in places.split(" ")
    ]
    ctx.actions.run(
        executable = PREFIX + "/bin/python",
        arguments = [ctx.file._script.path, ctx.outputs.out.path, PREFIX] +
                    [place + "=" + file.path for place, file in placed],
        inputs = [ctx.file._script] + [file for _, file in placed],
        outputs = [ctx.outputs.out],
        mnemonic = "Archive",
        use_default_shell_env = True,
    )

archive = rule(
    implementation = _archive_impl,
    attrs = {
        "out": attr.output(),
        "places": attr.label_keyed_string_dict(
            doc = "Where each target goes, with spaces between: names, or folders that end in a slash. " +
                  "Under FOLDER/**, source files keep their paths.",
            allow_files = True,
        ),
        "_script": attr.label(default = ":make_archive.py", allow_single_file = True),
    },
)
