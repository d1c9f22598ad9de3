# Builds and installs the C and C++ library. With add_subdirectory or find_package, the targets are
# negscope::static, negscope::shared and negscope::negscope, which is the static one.
#
# This is plain CMake around one cargo call. cargo-c writes no CMake package, and it and Corrosion would each be
# one more thing to fetch before a build.
cmake_minimum_required(VERSION 3.20)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(negscope VERSION ${version} DESCRIPTION "Finds what a text denies" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(NEGSCOPE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(NEGSCOPE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
get_filename_component(archive "${NEGSCOPE_CARGO_TARGET_DIR}/release/libnegscope.a" ABSOLUTE)

# It runs on every build, since only cargo knows what has changed. Its code is position-independent.
add_custom_target(negscope_cargo ALL
  COMMAND "${NEGSCOPE_CARGO}" build --release --locked -p negscope-ffi --target-dir "${NEGSCOPE_CARGO_TARGET_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  BYPRODUCTS "${archive}"
  USES_TERMINAL VERBATIM)

# What Rust's standard library needs.
set(system_libraries pthread m ${CMAKE_DL_LIBS})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND system_libraries rt util)
endif()

add_library(negscope_static INTERFACE)
cmake_path(SET installed_archive "$<INSTALL_PREFIX>")
cmake_path(APPEND installed_archive "${CMAKE_INSTALL_LIBDIR}" libnegscope.a)
target_link_libraries(negscope_static INTERFACE
  "$<BUILD_INTERFACE:${archive}>" "$<INSTALL_INTERFACE:${installed_archive}>" ${system_libraries})

# Cargo's own shared library has no SONAME, so this one is linked from the archive. CMake insists on a source.
file(CONFIGURE OUTPUT shared.c CONTENT "#include \"negscope.h\"\n")
add_library(negscope_shared SHARED "${PROJECT_BINARY_DIR}/shared.c")
set_target_properties(negscope_shared PROPERTIES
  OUTPUT_NAME negscope VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(negscope_shared PRIVATE include)
if(APPLE)
  target_link_options(negscope_shared PRIVATE "LINKER:-all_load,-dead_strip,-exported_symbol,_negscope_*")
  set(whole_archive "${archive}")
else()
  target_link_options(negscope_shared PRIVATE
    "LINKER:--gc-sections,--strip-debug,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
  set(whole_archive -Wl,--whole-archive "${archive}" -Wl,--no-whole-archive)
endif()
target_link_libraries(negscope_shared PRIVATE ${whole_archive} ${system_libraries})

foreach(kind static shared)
  add_dependencies(negscope_${kind} negscope_cargo)
  target_include_directories(negscope_${kind} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  set_target_properties(negscope_${kind} PROPERTIES EXPORT_NAME ${kind})
  add_library(negscope::${kind} ALIAS negscope_${kind})
endforeach()

add_library(negscope INTERFACE)
target_link_libraries(negscope INTERFACE negscope_static)
add_library(negscope::negscope ALIAS negscope)

install(TARGETS negscope negscope_static negscope_shared EXPORT negscope
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${archive}" TYPE LIB)
install(FILES include/negscope.h include/negscope.hpp TYPE INCLUDE)
# The libraries hold the built-in models, which have terms of their own.
install(FILES LICENSE-APACHE LICENSE-MIT models/NOTICE.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/negscope")

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/negscope")
install(EXPORT negscope NAMESPACE negscope:: FILE negscope-config.cmake DESTINATION "${package}")
write_basic_package_version_file(negscope-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/negscope-config-version.cmake" DESTINATION "${package}")

# Its paths start from the file itself, so the prefix can be chosen at install time, or moved later.
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " -l" private_libraries)
configure_file(cmake/negscope.pc.in negscope.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/negscope.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
