workspace(name = "spirv_morph")

load("//third_party:repositories.bzl", "spirv_morph_repositories")

spirv_morph_repositories()
