include(GNUInstallDirs)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pentad/libnetcdf)

# The entry points are compiled once, and join the library of each HDF5 ABI, so that a process has one engine.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(pentad_libnetcdf OBJECT ${sources})
target_include_directories(pentad_libnetcdf PUBLIC include)
target_link_libraries(pentad_libnetcdf PUBLIC pentad_netcdf)
target_compile_definitions(pentad_libnetcdf PRIVATE PENTAD_VERSION="${PROJECT_VERSION}")
# It only checks arguments, and gains nothing from more optimization.
target_compile_options(pentad_libnetcdf PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(pentad_libnetcdf PROPERTIES UNITY_BUILD ${PENTAD_BATCH_SOURCES} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(src/numbers.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

# The tests use them without the libraries too, under the sanitizers.
if(NOT TARGET pentad_hdf5)
  return()
endif()

add_custom_command(OUTPUT table.cpp front.cpp
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:pentad_libnetcdf>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/forward.cmake
  DEPENDS forward.cmake pentad_libnetcdf $<TARGET_OBJECTS:pentad_libnetcdf> VERBATIM)
add_library(pentad_libnetcdf_table OBJECT ${CMAKE_CURRENT_BINARY_DIR}/table.cpp)

foreach(abi 1.14 2)
  target_link_libraries(hdf5-${abi} PRIVATE pentad_libnetcdf pentad_libnetcdf_table)

  add_library(netcdf-${abi} SHARED ${CMAKE_CURRENT_BINARY_DIR}/front.cpp legacy.cpp)
  target_include_directories(netcdf-${abi} PRIVATE include)
  target_link_libraries(netcdf-${abi} PRIVATE hdf5-${abi})
  target_link_options(netcdf-${abi} PRIVATE LINKER:--as-needed)
  set_target_properties(netcdf-${abi} PROPERTIES
    OUTPUT_NAME netcdf SOVERSION 22 INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pentad/hdf5-${abi})
  install(TARGETS netcdf-${abi} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/pentad/hdf5-${abi})
  add_dependencies(pentad_hdf5 netcdf-${abi})
endforeach()
