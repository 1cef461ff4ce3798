include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mercer)

install(TARGETS mercer EXPORT mercer_targets)
install(TARGETS mercer_command)
install(DIRECTORY include/mercer TYPE INCLUDE)
install(EXPORT mercer_targets NAMESPACE mercer:: FILE mercerTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(mercerConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/mercerConfig.cmake ${PROJECT_BINARY_DIR}/mercerConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES cmake/completion.bash RENAME mercer
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE TYPE DOC)
