# Puts the standard library and the kernel preludes inside the library, so that neither qso nor what
# it builds looks for a file at run time.

function(qso_embed kind pattern)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
    set(output ${PROJECT_BINARY_DIR}/generated/embedded_${kind}.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DKIND=${kind} "-DFILES=${files}" -DOUTPUT=${output} -P ${script}
        DEPENDS ${files} ${script}
        COMMENT "Embedding ${pattern}"
        VERBATIM)
    target_sources(qso_library PRIVATE ${output})
endfunction()

qso_embed(stdlib stdlib/*.q)
qso_embed(prelude compiler/emit/prelude/*.inc)
