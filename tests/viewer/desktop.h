#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/image.h"
#include "support/files.h"
#include "viewer/navigation/layout.h"

namespace tintype::test {

using Words = std::vector<std::string>;

/// A child process, killed if it outlives this.
class Process {
public:
    /// `environment` is as for env(1): "NAME=value" and "--unset=NAME", the latter first.
    explicit Process(const Words& command, const Words& environment = {}, const std::filesystem::path& folder = ".");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int id() const { return id_; }
    void signal(int number) const;

    /// Unset while it runs; 128 plus the signal's number if that killed it.
    std::optional<int> exit_code();
    std::optional<int> wait_for_exit();

    std::string output() const;
    std::string errors() const;
    double cpu_seconds() const;
    double resident_megabytes() const;

    /// Whether it comes to spend under 5% of a core for half a second.
    bool becomes_idle() const;

private:
    Scratch streams_;
    int id_ = 0;
    std::optional<int> exit_code_;
};

/// Whether the tool is on the PATH.
bool is_installed(const std::string& tool);

/// $TINTYPE_PROGRAM, else the tintype that was built with these tests.
std::string program_path();

/// Sets $DISPLAY to a new Xvfb's. With TINTYPE_TEST_DISPLAY=inherit it leaves it alone, and tests take turns on it.
class Desktop {
public:
    Desktop();
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;
    ~Desktop();

    /// What needs installing before one can be made; empty if nothing does.
    static std::string missing_tool();

private:
    std::optional<Process> server_;
    int lock_ = -1;
};

/// A process's window, driven from outside by xdotool and seen by xwd.
class RemoteWindow {
public:
    /// Waits for the window. Throws Error if the process ends first.
    explicit RemoteWindow(Process& owner);

    std::string title() const;
    bool wait_for_title(const std::string& part) const;

    void key(const std::string& name) const;
    void type(const std::string& text) const;
    void click(glm::ivec2 at) const;
    void drag(glm::ivec2 from, glm::ivec2 to) const;
    void drop(const std::filesystem::path& file) const;
    void resize(glm::ivec2 size) const;

    /// Leaves just that much beside the panels, so that an image of that size lies at the top left, pixel for pixel.
    void fit_to_image(glm::ivec2 size) const { resize(size + viewer::panels_size(1)); }

    ByteImage screenshot(const viewer::Rect& part) const;

private:
    Words move_to(glm::ivec2 at) const;

    Process& owner_;
    std::string id_;
};

}  // namespace tintype::test
