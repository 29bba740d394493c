# C programs written for libhdf5, built against our headers for each ABI.
enable_language(C)
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(abi 1.14 2)
  foreach(source IN LISTS programs)
    cmake_path(GET source STEM name)
    set(program compat_${name}-${abi})
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE pentad::hdf5_hl-${abi} Threads::Threads)
    # A sanitizer's flags are given for C++.
    set_target_properties(${program} PROPERTIES C_STANDARD 11 LINKER_LANGUAGE CXX)
    add_test(NAME ${program} COMMAND ${program} ${CMAKE_CURRENT_BINARY_DIR}/${program}.h5)
  endforeach()
endforeach()
