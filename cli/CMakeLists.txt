# Everything but the parsing of arguments, so that tests can drive it without a process per call.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(pentad_commands STATIC ${sources})
target_include_directories(pentad_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pentad_commands PUBLIC pentad_many)

add_executable(pentad_cli main.cpp)
target_compile_definitions(pentad_cli PRIVATE PENTAD_VERSION="${PROJECT_VERSION}")
target_link_libraries(pentad_cli PRIVATE pentad_commands CLI11::CLI11)
target_link_options(pentad_cli PRIVATE -static-libstdc++)
set_target_properties(pentad_cli PROPERTIES OUTPUT_NAME pentad)
