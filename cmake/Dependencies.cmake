# Finds everything before it complains, so that one message names all that is missing.
set(required_packages)
set(missing_packages)
macro(pentad_require found debian_package)
  list(APPEND required_packages ${debian_package})
  if(NOT ${found})
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()
macro(pentad_require_package name debian_package)
  find_package(${name} QUIET ${ARGN})
  pentad_require(${name}_FOUND ${debian_package})
endmacro()
macro(pentad_require_module name debian_package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
  pentad_require(${name}_FOUND ${debian_package})
endmacro()

find_package(Threads REQUIRED)
pentad_require_package(PkgConfig pkg-config)
pentad_require_package(fmt libfmt-dev)
pentad_require_package(tsl-robin-map robin-map-dev)
pentad_require_package(BZip2 libbz2-dev)
pentad_require_module(libhwy libhwy-dev)
pentad_require_module(libdeflate libdeflate-dev)
pentad_require_module(libisal libisal-dev)
pentad_require_module(zlib zlib1g-dev)
pentad_require_module(libzstd libzstd-dev)
pentad_require_module(liblz4 liblz4-dev)
pentad_require_module(liblzf liblzf-dev)
pentad_require_module(blosc libblosc-dev)
pentad_require_module(libutf8proc libutf8proc-dev)
find_library(AEC_LIBRARY aec)
pentad_require(AEC_LIBRARY libaec-dev)
if(PENTAD_BUILD_PROGRAMS)
  pentad_require_package(CLI11 libcli11-dev)
endif()
if(PENTAD_BUILD_TESTS)
  pentad_require_package(GTest libgtest-dev)
endif()
if(PENTAD_BUILD_PYTHON)
  pentad_require_package(Python python3-dev COMPONENTS Interpreter Development.Module)
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Pentad needs system packages that are not installed. On Debian and Ubuntu, run:\n"
    "  sudo apt-get install ${missing_packages}\n"
    "Elsewhere, install their equivalents.")
endif()

# The shared builds of fmt, Highway and Blosc all load the system's libstdc++. In the drop-in that would displace the
# newer one that a program brings, so none of the three shared libraries is linked.

# base/fmt_runtime.cpp and convert/highway_runtime.cpp supply the little that these two do not have in their headers.
function(pentad_headers_only name library)
  add_library(${name} INTERFACE)
  foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_OPTIONS)
    set_property(TARGET ${name} PROPERTY ${property} $<TARGET_PROPERTY:${library},${property}>)
  endforeach()
endfunction()
if(fmt_VERSION VERSION_LESS 11)
  pentad_headers_only(pentad_fmt fmt::fmt)
else()
  pentad_headers_only(pentad_fmt fmt::fmt-header-only)
endif()
pentad_headers_only(pentad_highway PkgConfig::libhwy)

# Some systems have no archives of Blosc and of its Snappy, and get the shared library after all.
find_library(BLOSC_ARCHIVE libblosc.a HINTS ${blosc_LIBRARY_DIRS})
find_library(SNAPPY_ARCHIVE libsnappy.a HINTS ${blosc_LIBRARY_DIRS})
if(BLOSC_ARCHIVE AND SNAPPY_ARCHIVE)
  # The archives are compiled for executables, and can join a shared object only if all that they name is private to
  # it. So `stderr` becomes a variable in filters/blosc.cpp.
  set(archive ${PROJECT_BINARY_DIR}/libblosc_private.a)
  execute_process(COMMAND ${CMAKE_OBJCOPY} --redefine-sym stderr=pentad_blosc_stderr ${BLOSC_ARCHIVE} ${archive}.new
    COMMAND_ERROR_IS_FATAL ANY)
  file(COPY_FILE ${archive}.new ${archive} ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${BLOSC_ARCHIVE})
  set_target_properties(PkgConfig::blosc PROPERTIES
    INTERFACE_LINK_LIBRARIES "${archive};${SNAPPY_ARCHIVE}"
    INTERFACE_LINK_OPTIONS "LINKER:--exclude-libs=libblosc_private.a;LINKER:--exclude-libs=libsnappy.a")
endif()

add_library(pentad_codecs INTERFACE)
target_link_libraries(pentad_codecs INTERFACE PkgConfig::blosc PkgConfig::libdeflate PkgConfig::libisal PkgConfig::zlib
  PkgConfig::libzstd PkgConfig::liblz4 PkgConfig::liblzf BZip2::BZip2 ${AEC_LIBRARY})
