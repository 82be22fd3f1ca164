rure_add_unittests(Engine)
target_link_libraries(GateTests PRIVATE rureReport)
target_include_directories(GateTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Engine/Gate)
