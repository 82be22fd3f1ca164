include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

rure_add_layer(Plan PCH support USES Checks Commands)
# The harness is text to us: users compile it, against their own toolkit.
rure_embed(rurePlan HarnessSource Harness/harness.cc)
