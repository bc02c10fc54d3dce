# Generates the scanner and the parser, and adds them to qso_library.
find_package(BISON 3.6 REQUIRED)
find_program(RE2C_EXECUTABLE re2c REQUIRED)

set(grammar_source ${PROJECT_SOURCE_DIR}/grammar)
set(grammar_include ${PROJECT_BINARY_DIR}/generated)
set(grammar_output ${grammar_include}/grammar)
file(MAKE_DIRECTORY ${grammar_output})

add_custom_command(
    OUTPUT ${grammar_output}/parser.c ${grammar_output}/parser.h
    COMMAND ${BISON_EXECUTABLE} -Wall -Werror --defines=${grammar_output}/parser.h
            -o ${grammar_output}/parser.c ${grammar_source}/parser.y
    DEPENDS ${grammar_source}/parser.y
    COMMENT "Generating the parser"
    VERBATIM)
add_custom_command(
    OUTPUT ${grammar_output}/scanner.c
    COMMAND ${RE2C_EXECUTABLE} -W -Werror --utf8 --no-generation-date
            -o ${grammar_output}/scanner.c ${grammar_source}/scanner.re
    DEPENDS ${grammar_source}/scanner.re
    COMMENT "Generating the scanner"
    VERBATIM)

target_sources(qso_library PRIVATE
    ${grammar_output}/parser.c ${grammar_output}/parser.h ${grammar_output}/scanner.c)
target_include_directories(qso_library SYSTEM PRIVATE ${grammar_include})
