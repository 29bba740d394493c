# The auditor that `pentad run` puts into every process. It sits above the folders of the drop-in libraries.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pentad_run MODULE ${sources})
set_target_properties(pentad_run PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/pentad
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

# It needs libc alone, and linking fails if that changes.
target_compile_options(pentad_run PRIVATE -fno-exceptions -fno-rtti -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
target_link_options(pentad_run PRIVATE -nodefaultlibs -fno-sanitize=all LINKER:--no-undefined)
target_link_libraries(pentad_run PRIVATE c gcc ${CMAKE_DL_LIBS})

include(GNUInstallDirs)
install(TARGETS pentad_run DESTINATION ${CMAKE_INSTALL_LIBDIR}/pentad)
configure_file(julia/Project.toml ${PROJECT_BINARY_DIR}/lib/pentad/julia/Project.toml COPYONLY)
install(DIRECTORY julia DESTINATION ${CMAKE_INSTALL_LIBDIR}/pentad)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/cli/run.cpp TARGET_DIRECTORY pentad_commands
  PROPERTY COMPILE_DEFINITIONS PENTAD_BIN_TO_LIB="${bin_to_lib}")
add_dependencies(pentad_cli pentad_run)
