# The driver compiles hdf5_side.c itself, once for each libhdf5 that it installs.
enable_language(C)
find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.c)
add_library(bench_harness OBJECT ${harness_sources})

add_executable(bench_pentad pentad_side.cpp)
target_link_libraries(bench_pentad PRIVATE bench_harness pentad::pentad)

add_executable(bench_floor floor_side.c)
target_compile_definitions(bench_floor PRIVATE _GNU_SOURCE)
target_link_libraries(bench_floor PRIVATE bench_harness OpenMP::OpenMP_C)

# Likewise, the driver links this with real/on_hdf5.cpp.
add_library(bench_real_rows STATIC real/data.cpp real/job.cpp real/main.cpp real/real_use.cpp real/scale.cpp
  real/sweep.cpp)
add_executable(bench_real real/on_pentad.cpp)
target_link_libraries(bench_real PRIVATE bench_real_rows pentad::pentad PkgConfig::libdeflate)
