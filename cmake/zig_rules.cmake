# Zig's archiver is a subcommand.
set(CMAKE_CXX_ARCHIVE_CREATE "<CMAKE_AR> ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_APPEND "<CMAKE_AR> ar qs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
# Its linker makes no macOS bundles.
set(CMAKE_SHARED_MODULE_CREATE_CXX_FLAGS -shared)
