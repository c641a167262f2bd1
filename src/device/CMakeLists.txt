tintype_add_layer(device PUBLIC tintype_core tintype_kernel PRIVATE TBB::tbb)

# Shading is most of the CPU's time. Like a GPU's, it may fuse and rearrange arithmetic: it tests no ray against a
# triangle. Loops that go across lanes work out both sides of a branch. GCC keeps records in registers only if they are
# split into scalars, whatever their size. Clang warns of a loop that stays scalar, as all do under a sanitizer.
set(shading_options -ffp-contract=fast -freciprocal-math -fno-trapping-math -fopenmp-simd
    "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;--param=sra-max-scalarization-size-Ospeed=512>"
    "$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>")
set_source_files_properties(host/shading.cpp host/light_samples.cpp host/guides.cpp PROPERTIES
    COMPILE_OPTIONS "${shading_options}" SKIP_PRECOMPILE_HEADERS ON)
