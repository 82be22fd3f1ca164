include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

rure_add_layer(Scan PCH clang USES Dialect)
rure_embed(rureScan RuntimeModel Host/RuntimeModel.cuh)

file(GLOB library_models CONFIGURE_DEPENDS Models/*.model)
rure_embed(rureScan LibraryModels ${library_models})
