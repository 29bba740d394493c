# Makes the folder src/NAME the static library pentad_NAME, on top of the layer declared before it. A layer's headers
# are reached through a folder that holds nothing else, so including a header of a later layer does not compile.
function(pentad_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  add_library(pentad_${name} STATIC ${sources})

  set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${include_root}/${name} SYMBOLIC)
  target_include_directories(pentad_${name} PUBLIC ${include_root} ${PROJECT_SOURCE_DIR}/include)

  get_property(below GLOBAL PROPERTY PENTAD_LAYERS)
  list(POP_BACK below previous)
  target_link_libraries(pentad_${name} PUBLIC ${previous} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY PENTAD_LAYERS pentad_${name})
endfunction()
