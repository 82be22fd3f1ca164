include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

rure_add_layer(Report PCH support USES Plan)
rure_embed(rureReport PageAssets Html/page.html Html/page.css
  Html/elements.js Html/names.js Html/kernels.js Html/view.js Html/charts.js Html/findings.js
  Html/detail.js Html/overview.js Html/table.js Html/page.js)

# They are the help of SARIF's rules.
file(GLOB check_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/rure-*.md)
rure_embed(rureReport CheckPages ${check_pages})
