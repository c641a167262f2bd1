#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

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
    static std::filesystem::path program_path();

    /// The shell reads `arguments`, and runs `preamble` first.
    Outcome run(const std::string& arguments, const std::string& preamble = "true") const;

    /// As `run`, but throws Error unless the program succeeds.
    Outcome succeed(const std::string& arguments) const;

    /// As `run`, but sends `signal` once the program has saved a checkpoint, and so has samples.
    Outcome interrupt(const std::string& arguments, int signal) const;

    /// The linear pixels from `tintype render ARGUMENTS`. Throws Error if that fails.
    FloatImage render(const std::string& arguments) const;

    FloatImage read(const std::string& name) const;
    bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

    /// The names in the folder, hidden ones too, in order.
    std::vector<std::string> files() const;

    // Each returns the number of a process, which `finish` waits for. There may be one at a time.
    int start(const std::string& arguments, const std::string& preamble = "true") const;
    int start_command(const std::string& command, const std::string& preamble = "true") const;
    Outcome finish(int process) const;

    /// Returns once the process has printed `words` on standard error, or after a minute.
    void wait_for_words(const std::string& words) const;

    Scratch folder;

private:
    Scratch streams_;
};

/// Returns once `condition` holds. After a minute it fails the test, and returns all the same.
void wait_until(const std::function<bool()>& condition);

/// Expects that code, an error that holds `words`, and nothing on standard output.
void expect_failure(const Outcome& outcome, int exit_code, const std::string& words);

/// The largest difference in any channel of any pixel, relative to the larger value. Infinite if the sizes differ.
double relative_difference(const FloatImage& a, const FloatImage& b);

/// The most that relative_difference may be between two sums of the same samples.
inline constexpr double same_render = 1e-5;

/// The command that an interrupted render printed. Empty if there is none.
std::string printed_command(const Outcome& outcome);

/// A grey ball under a white sky, small enough to render in no time.
inline constexpr const char* ball_scene = R"(
environment = [1, 1, 1]
camera = { eye = [0, 0, 4] }
render = { resolution = [16, 12], samples = 3 }
sphere = [{ material = { type = "matte", color = 0.5 } }]
)";

/// As small, but with light that bounces, so that every sample of every pixel differs.
inline constexpr const char* noisy_scene = R"(
environment = [0.3, 0.4, 0.5]
camera = { eye = [0, 3, 4] }
render = { resolution = [24, 16], samples = 12 }
quad = [{ size = 40, position = [0, -1, 0], material = { type = "matte", color = 0.7 } }]
sphere = [{ material = { type = "matte", color = [0.8, 0.4, 0.2] } },
          { position = [2, 1, 0], radius = 0.4, material = { emission = 9 } }]
)";

/// With `noisy_scene` in a.toml.
class CommandLineWithScene : public CommandLine {
protected:
    CommandLineWithScene() { folder.write("a.toml", noisy_scene); }
};

}  // namespace tintype::test
