include(GNUInstallDirs)
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/pentad/hdf5)
install(DIRECTORY include/ DESTINATION ${headers})
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR}/pentad/hdf5)

# Compiled once for both ABIs. The files are short next to the headers that they share, so they go in batches, and
# their private names must differ.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(pentad_hdf5_common OBJECT ${sources})
target_include_directories(pentad_hdf5_common PUBLIC include src)
target_link_libraries(pentad_hdf5_common PUBLIC pentad_api)
target_compile_options(pentad_hdf5_common PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(pentad_hdf5_common PROPERTIES UNITY_BUILD ${PENTAD_BATCH_SOURCES} UNITY_BUILD_BATCH_SIZE 8)

add_custom_target(pentad_hdf5)

# libhdf5 and libhdf5_hl for one ABI, as the targets pentad::hdf5-ABI and pentad::hdf5_hl-ABI.
function(pentad_hdf5_abi abi abi_number soversion)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  add_library(hdf5-${abi} SHARED abi/${abi}.cpp)
  target_link_libraries(hdf5-${abi} PRIVATE pentad_hdf5_common)
  # Programs bring C++ libraries of their own. Data is left to the loader, since some of them copy the `_g` variables.
  target_link_options(hdf5-${abi} PRIVATE -static-libstdc++ LINKER:--version-script=${exports}
    LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--as-needed)
  target_compile_definitions(hdf5-${abi} PUBLIC PENTAD_HDF5_ABI=${abi_number})
  target_include_directories(hdf5-${abi} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${headers}>)
  set_target_properties(hdf5-${abi} PROPERTIES OUTPUT_NAME hdf5 LINK_DEPENDS ${exports})

  add_library(hdf5_hl-${abi} SHARED abi/front.cpp)
  target_link_libraries(hdf5_hl-${abi} PUBLIC hdf5-${abi})
  target_link_options(hdf5_hl-${abi} PRIVATE LINKER:--as-needed)
  set_target_properties(hdf5_hl-${abi} PROPERTIES OUTPUT_NAME hdf5_hl INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)

  foreach(library hdf5-${abi} hdf5_hl-${abi})
    add_library(pentad::${library} ALIAS ${library})
    set_target_properties(${library} PROPERTIES
      SOVERSION ${soversion} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pentad/hdf5-${abi})
    install(TARGETS ${library} EXPORT pentad LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/pentad/hdf5-${abi})
    add_dependencies(pentad_hdf5 ${library})
  endforeach()

  configure_file(pentad-hdf5.pc.in pentad-hdf5-${abi}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pentad-hdf5-${abi}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

pentad_hdf5_abi(1.14 114 310)
pentad_hdf5_abi(2 200 320)
