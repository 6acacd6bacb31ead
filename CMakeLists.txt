cmake_minimum_required(VERSION 3.20)
project(canreach VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Verifier that answers \"can it reach?\" with evidence")

option(CANREACH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CANREACH_WERROR "Treat compiler warnings as errors" OFF)
option(CANREACH_TESTS "Build the tests" OFF)
option(CANREACH_BENCH "Build the benchmark programs" OFF)

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Assertions stay on in optimised builds: stopping is better than a wrong verdict.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")

add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wno-missing-field-initializers
                    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                    $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>
                    $<$<BOOL:${CANREACH_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET glib-2.0 yaml-0.1 jansson libxxhash)
find_package(simdjson REQUIRED)

# What every part of the library is compiled and linked with.
add_library(canreach_settings INTERFACE)
target_include_directories(canreach_settings INTERFACE include src)
target_link_libraries(canreach_settings INTERFACE PkgConfig::DEPS simdjson::simdjson
                      Threads::Threads m)
target_link_options(canreach_settings INTERFACE -Wl,--as-needed)
if(CANREACH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(canreach_settings INTERFACE ${sanitizers} -O1 -fno-omit-frame-pointer)
  # An empty list ends at NULL + 0, which only clang reports.
  target_compile_options(canreach_settings INTERFACE
                         $<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
  target_link_options(canreach_settings INTERFACE ${sanitizers})
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(canreach_core STATIC ${library_sources})
target_link_libraries(canreach_core PUBLIC canreach_settings)
set_source_files_properties(src/api/core.c src/report/ci/sarif.c PROPERTIES
                            COMPILE_DEFINITIONS CANREACH_VERSION="${PROJECT_VERSION}")

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(canreach ${cli_sources})
target_link_libraries(canreach PRIVATE canreach_core)

# Each file in cmake/ adds one area's libraries and targets.
file(GLOB areas CONFIGURE_DEPENDS cmake/*.cmake)
foreach(area ${areas})
  include(${area})
endforeach()

if(CANREACH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CANREACH_BENCH)
  add_subdirectory(bench)
endif()
