find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

# BUILD/python is importable: it holds the native module, and links to the package's other files.
set(package ${CMAKE_CURRENT_BINARY_DIR}/pentad)
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/pentad pentad/*.py pentad/*.pyi pentad/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/pentad/${file} ${package}/${file} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(pentad_python NB_DOMAIN pentad NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP ${sources})
target_link_libraries(pentad_python PRIVATE pentad_many Python::NumPy)
target_compile_definitions(pentad_python PRIVATE PENTAD_VERSION="${PROJECT_VERSION}")
target_compile_options(pentad_python PRIVATE $<$<CONFIG:Release>:-O2>)
# Nothing but the entry point is exported, so the module cannot collide with another library in the process.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(pentad_python PRIVATE LINKER:--version-script=${exports})
set_target_properties(pentad_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} LINK_DEPENDS ${exports})

# nanobind needs a newer robin-map than Debian 12's, so it gets the copy that it ships, under a namespace of its own.
target_include_directories(nanobind-static SYSTEM PRIVATE ${NB_DIR}/ext/robin_map/include)
target_compile_definitions(nanobind-static PRIVATE tsl=nanobind_tsl)

# So that xarray finds the engine in BUILD/python too.
set(metadata ${CMAKE_CURRENT_BINARY_DIR}/pentad.dist-info)
file(WRITE ${metadata}/METADATA "Metadata-Version: 2.1\nName: pentad\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${metadata}/entry_points.txt "[xarray.backends]\npentad = pentad.xarray:PentadBackend\n")
