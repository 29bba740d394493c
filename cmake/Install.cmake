include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS pentad EXPORT pentad INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pentad TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# Every path below is relative to the file that holds it, so that the installed tree can be moved.
if(TARGET pentad_cli)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(pentad_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
  install(TARGETS pentad_cli)
endif()

# The public headers need only the standard library, so the package has no dependencies to find.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pentad)
install(EXPORT pentad NAMESPACE pentad:: FILE pentadConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(pentadConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pentadConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/pentad.pc.in pentad.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pentad.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
