# Instruments all that links rure-llvm. That leaves out the plugin and the
# installed model, which others' programs load.

set(flags -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(rure-llvm INTERFACE ${flags})
target_link_options(rure-llvm INTERFACE ${flags})

# LLVM's inline code would poison memory that its uninstrumented library reuses,
# and its crash handler replaces the signal stack that ASan later frees.
# NVRTC leaks, and is unloaded by the time that leaks are listed.
set(defaults ${PROJECT_BINARY_DIR}/SanitizerDefaults.c)
file(CONFIGURE OUTPUT ${defaults} CONTENT [[
const char *__asan_default_options(void) { return "allow_user_poisoning=0:use_sigaltstack=0"; }
const char *__lsan_default_options(void) { return "print_suppressions=0"; }
const char *__lsan_default_suppressions(void) { return "leak:<unknown module>"; }
]])
add_library(rure-sanitizer-defaults OBJECT ${defaults})
target_link_libraries(rure-llvm INTERFACE $<TARGET_OBJECTS:rure-sanitizer-defaults>)
