include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

rure_add_layer(Commands PCH support USES Toolkit)
rure_embed(rureCommands SetupScript Jobs/record_setup.py)
