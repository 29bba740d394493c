# One test program per layer, from the folder of the same name.
get_property(layers GLOBAL PROPERTY PENTAD_LAYERS)
foreach(layer IN LISTS layers)
  string(REPLACE pentad_ "" name ${layer})
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources)
    add_executable(${name}_test ${sources})
    target_include_directories(${name}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}_test PRIVATE ${layer} GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endforeach()
target_compile_definitions(api_test PRIVATE PENTAD_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

if(TARGET pentad_commands)
  add_subdirectory(interop)
endif()

add_subdirectory(durability)
if(TARGET pentad_hdf5)
  add_subdirectory(compat)
endif()

target_sources(netcdf_test PRIVATE netcdf/c/interface_test.cpp)
target_link_libraries(netcdf_test PRIVATE pentad_libnetcdf)

if(PENTAD_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
