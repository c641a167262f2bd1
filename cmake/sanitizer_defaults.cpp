// Linked into every program of a build with sanitizers, whose runtime asks for these by name.

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// A finding must not look like bad input, whose exit code is the sanitizers' usual 1.
const char* __asan_default_options() { return "exitcode=70:print_suppressions=0"; }
const char* __ubsan_default_options() { return "exitcode=70:print_stacktrace=1"; }

/// What other people's libraries keep until the end. Mesa has been unloaded by then.
const char* __lsan_default_suppressions() { return "leak:<unknown module>\nleak:libfontconfig\n"; }
}
// NOLINTEND(readability-identifier-naming)
