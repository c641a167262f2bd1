// Linked into every program of a build with sanitizers, whose runtime asks for these by name.

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// A finding must not look like bad input, whose exit code is the sanitizers' usual 1.
const char* __asan_default_options() { return "exitcode=70:print_suppressions=0"; }
const char* __ubsan_default_options() { return "exitcode=70:print_stacktrace=1"; }

/// What other people's libraries keep until the end. Mesa's and Open MPI's plug-ins have been unloaded by then.
const char* __lsan_default_suppressions() {
    return "leak:<unknown module>\n"
           "leak:libfontconfig\n"
           "leak:libmpi\nleak:libopen-pal\nleak:libopen-rte\nleak:libpmix\nleak:libevent\nleak:libhwloc\n";
}
}
// NOLINTEND(readability-identifier-naming)
