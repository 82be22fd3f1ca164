rure_add_layer(Toolkit PCH support USES Cache Model)
set_property(SOURCE ClangHeaders.cpp PROPERTY
  COMPILE_DEFINITIONS RURE_PRIVATE_DIR="${RURE_PRIVATE_DIR}")
