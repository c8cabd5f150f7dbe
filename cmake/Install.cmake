include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/killick)
install(TARGETS killick EXPORT killickTargets)
install(DIRECTORY include/killick TYPE INCLUDE)
install(EXPORT killickTargets NAMESPACE killick:: DESTINATION ${package_dir})
write_basic_package_version_file(killickConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/killickConfig.cmake ${PROJECT_BINARY_DIR}/killickConfigVersion.cmake
  DESTINATION ${package_dir})
