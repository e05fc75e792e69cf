cmake_minimum_required(VERSION 3.21)
project(rastrum VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "cycle-level simulator of a GPU's graphics pipeline")

option(RASTRUM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RASTRUM_FUZZ "Build the libFuzzer programs, with the sanitizers; needs Clang" OFF)
option(RASTRUM_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
# A release names no folder of the host that built it.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g \"-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.\" \
\"-ffile-prefix-map=${PROJECT_BINARY_DIR}=.\"")
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # for librastrum
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH "$ORIGIN/lib")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Fused multiply-adds would make results depend on the host.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition
  -Wall -Wextra -Wshadow -Wno-psabi)
if(RASTRUM_WERROR)
  add_compile_options(-Werror)
endif()
if(RASTRUM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(RASTRUM_SANITIZE OR RASTRUM_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
enable_testing()
add_subdirectory(pipeline)
add_subdirectory(rtl_model)
add_subdirectory(sim)
add_subdirectory(sim/install)
add_subdirectory(traces/programs)
add_subdirectory(tests/fuzz)
add_subdirectory(tests)
