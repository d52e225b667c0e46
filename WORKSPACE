workspace(name = "spirv_morph")

load("//third_party:repositories.bzl", "spirv_morph_repositories")

spirv_morph_repositories()

# So that CI can build the example on what this workspace has compiled already.
local_repository(
    name = "example",
    path = "examples/workspace",
)
