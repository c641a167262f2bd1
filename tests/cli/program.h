#pragma once

#include <gtest/gtest.h>

#include <string>

#include "image/image.h"
#include "support/files.h"

namespace tintype::test {

struct Outcome {
    int exit_code = 0;  // minus the signal's number, if one ended the process
    std::string out, err;
};

/// Runs the real program, with no display, in a folder of the test's own. It is $TINTYPE_PROGRAM, else the `tintype`
/// in the folder above the test's executable.
class CommandLine : public testing::Test {
protected:
    /// The shell reads `arguments`, and runs `preamble` first.
    Outcome run(const std::string& arguments, const std::string& preamble = "true") const;

    /// As `run`, but sends `signal` a moment after the program says that it is rendering.
    Outcome interrupt(const std::string& arguments, int signal) const;

    /// The linear pixels from `tintype render ARGUMENTS`. Throws Error if that fails.
    FloatImage render(const std::string& arguments) const;

    FloatImage read(const std::string& name) const;

    Scratch folder;

private:
    int start(const std::string& arguments, const std::string& preamble) const;
    Outcome finish(int process) const;

    Scratch streams_;
};

/// A grey ball under a white sky, small enough to render in no time.
inline constexpr const char* ball_scene = R"(
environment = [1, 1, 1]
camera = { eye = [0, 0, 4] }
render = { resolution = [16, 12], samples = 3 }
sphere = [{ material = { type = "matte", color = 0.5 } }]
)";

}  // namespace tintype::test
