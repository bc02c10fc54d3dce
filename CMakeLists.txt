cmake_minimum_required(VERSION 3.20)
project(qso VERSION 0.1.0 LANGUAGES C)

option(QSO_WERROR "Treat compiler warnings as errors" OFF)
option(QSO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")

# Contraction is off so that the interpreter and every device round alike.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-semantic-interposition)
# Nothing reads errno or the floating-point flags after maths, and keeping them blocks vectorisation.
add_compile_options(-fno-math-errno -fno-trapping-math)
add_compile_definitions(_GNU_SOURCE QSO_VERSION="${PROJECT_VERSION}")
# A section for each function lets an executable drop what it does not use.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
if(QSO_WERROR)
    add_compile_options(-Werror)
endif()
if(QSO_SANITIZE)
    set(sanitizers -fsanitize=address,undefined)
    add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(${sanitizers})
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS runtime/*.c compiler/*.c)
set(main_source ${PROJECT_SOURCE_DIR}/compiler/driver/main.c)
list(REMOVE_ITEM library_sources ${main_source})
add_library(qso_library STATIC ${library_sources})
set_target_properties(qso_library PROPERTIES OUTPUT_NAME qso)
target_include_directories(qso_library PUBLIC runtime compiler)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Grammar.cmake OPTIONAL)

# `qso build` links with what the library was built for, whichever compiler it finds.
list(GET OpenMP_C_LIBRARIES 0 openmp_library)
set(link_settings QSO_OPENMP_LIBRARY="${openmp_library}")
if(QSO_SANITIZE)
    list(APPEND link_settings QSO_SANITIZERS="${sanitizers}" QSO_BUILT_BY="${CMAKE_C_COMPILER}")
endif()
set_source_files_properties(compiler/native/toolchain_link.c
    PROPERTIES COMPILE_DEFINITIONS "${link_settings}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(runtime/value/vector_math_run.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

if(EXISTS ${main_source})
    add_executable(qso ${main_source})
    target_link_libraries(qso PRIVATE qso_library)
endif()

include(cmake/UnitTests.cmake)
