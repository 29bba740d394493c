find_package(nlohmann_json REQUIRED)
add_executable(interop_reader reader.cpp)
target_link_libraries(interop_reader PRIVATE pentad_commands nlohmann_json::nlohmann_json)

foreach(program write_samples live)
  add_executable(interop_${program} ${program}.cpp)
  target_link_libraries(interop_${program} PRIVATE pentad_api)
endforeach()
add_executable(pointers_driver pointers_driver.cpp)
target_link_libraries(pointers_driver PRIVATE pentad_api)

add_executable(copy_driver copy_driver.cpp)
target_link_libraries(copy_driver PRIVATE pentad_api)
