# Everything the build needs. ./bazelw creates this environment on first use.
name: spirv-morph
channels:
  - conda-forge
dependencies:
  - bazel=7.7.1
  - benchmark=1.9.5
  - buildifier=8.5.1
  - clang-tools=22.1.0
  - clangxx_impl_linux-64=22.1.0
  - compiler-rt=22.1.0
  - glog=0.7.1
  - glslang=16.6.0
  - gmock=1.17.0
  - gtest=1.17.0
  - libabseil=20260107.1
  - libpng=1.6
  - libprotobuf=6.33.5
  - libvulkan-headers=1.4.341.0
  - libvulkan-loader=1.4.341.0
  - lld=22.1.0
  - llvm-tools=22.1.0
  - mesa-lavapipe=26.2.3
  - mypy=1.20.0
  - python=3.12
  - spirv-headers=1.4.350.0
  - spirv-tools=2026.2
  - zlib=1.3
