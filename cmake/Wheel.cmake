# What the wheel holds beside the Python sources.
install(TARGETS pentad_python DESTINATION pentad COMPONENT python)

# The command finds the drop-in libraries as in any other prefix.
install(TARGETS pentad_cli DESTINATION pentad/bin COMPONENT python)
install(TARGETS pentad_run DESTINATION pentad/lib/pentad COMPONENT python)
install(DIRECTORY compat/run/julia DESTINATION pentad/lib/pentad COMPONENT python)
foreach(abi 1.14 2)
  install(TARGETS hdf5-${abi} hdf5_hl-${abi} netcdf-${abi}
    LIBRARY DESTINATION pentad/lib/pentad/hdf5-${abi} COMPONENT python NAMELINK_SKIP)
endforeach()
install(FILES python/_pentad_command.py DESTINATION . COMPONENT python)

# The notices of the libraries that are linked in or bundled.
foreach(package IN LISTS required_packages ITEMS libsnappy-dev)
  if(package MATCHES "^(lib|robin)")
    install(FILES /usr/share/doc/${package}/copyright OPTIONAL
      DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled RENAME ${package}.txt COMPONENT python)
  endif()
endforeach()
file(GLOB notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled RENAME nanobind.txt COMPONENT python)
