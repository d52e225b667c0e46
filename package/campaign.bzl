"""A campaign as a Bazel test, so that Bazel shards it and may run it remotely."""

def campaign_test(name, variants, modules = [], targets = [], flags = [], data = [], **kwargs):
    """Fails if a shard has a finding, or could judge nothing. Each shard's folder is among its undeclared outputs.

    Args:
      name: the test's.
      variants: how many tests, over all shards.
      modules: modules and AmberScripts, with their facts files. With none, it only generates programs.
      targets: values for --target. `$(rootpath LABEL)` names a program in `data`.
      flags: other flags of the campaign, such as --seed.
      data: what the targets need.
      **kwargs: for the test, such as `shard_count` and `timeout`.
    """
    archive = Label("//package:spirv-morph.tar.gz")
    native.filegroup(name = name + "_modules", srcs = modules, testonly = True)
    words = ["--variants=%d" % variants] + ["--target=" + target for target in targets] + flags
    native.sh_test(
        name = name,
        srcs = [Label("//package:campaign_shard.sh")],
        args = ["$(rootpath %s)" % archive] +
               ["'%s'" % word.replace("'", "'\\''") for word in words] +
               (["$(rootpaths :%s_modules)" % name] if modules else []),
        data = data + [archive, name + "_modules"],
        **kwargs
    )
