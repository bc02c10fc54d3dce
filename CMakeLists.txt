cmake_minimum_required(VERSION 3.20)
project(qso VERSION 0.1.0 LANGUAGES C)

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
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
add_compile_definitions(_GNU_SOURCE QSO_VERSION="${PROJECT_VERSION}")

find_package(OpenMP REQUIRED)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.c)
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS compiler/*.c)
add_library(qso_library STATIC ${runtime_sources} ${compiler_sources})
set_target_properties(qso_library PROPERTIES OUTPUT_NAME qso)
target_include_directories(qso_library PUBLIC runtime compiler)
target_link_libraries(qso_library PUBLIC OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
