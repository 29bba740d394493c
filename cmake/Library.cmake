# The library that users link: every layer in one shared object.
get_property(layers GLOBAL PROPERTY PENTAD_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(pentad SHARED ${objects})
add_library(pentad::pentad ALIAS pentad)

target_compile_features(pentad PUBLIC cxx_std_20)
target_include_directories(pentad INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# The top layer brings the dependencies of all of them.
target_link_libraries(pentad PRIVATE pentad_many)

set(exports ${CMAKE_CURRENT_LIST_DIR}/pentad.map)
target_link_options(pentad PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic-functions)
set_target_properties(pentad PROPERTIES
  LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  VERSION ${PROJECT_VERSION}
  # Before 1.0, any minor release may change the ABI.
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
