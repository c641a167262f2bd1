#include "cli/progress_bar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "cli/messages.h"
#include "core/platform/process.h"
#include "core/text.h"

namespace tintype::cli {
namespace {

constexpr const char* erase_to_end_of_line = "\x1b[K";

std::string figures(const JobProgress& status, bool with_speed) {
    std::string line = fmt::format("{:3}%", static_cast<int>(100 * status.fraction));
    if (status.frames > 1) line += fmt::format("  frame {} of {}", status.frame + 1, status.frames);
    line += fmt::format("  {} spp", format_count(status.samples));
    if (status.noise)
        line += fmt::format("  {} {:.2f}%", status.noise->is_blur ? "blur" : "noise", status.noise->percent);
    if (with_speed) line += "  " + format_speed(status.samples_per_second);
    if (status.seconds_left) line += fmt::format("  {} left", format_duration(*status.seconds_left));
    return line;
}

/// Stops short of the last column, where a terminal would wrap. In a narrow one the speed goes first, then the bar.
std::string terminal_line(const JobProgress& status, int columns) {
    constexpr int narrowest = 10, widest = 50;
    const bool with_speed = columns >= 110;
    const int room_for_figures = 54 + (status.frames > 1 ? 16 : 0) + (with_speed ? 20 : 0);
    std::string line = figures(status, with_speed);
    if (const int width = std::min(columns - room_for_figures, widest); width >= narrowest) {
        line = fmt::format("[{:<{}}] {}", std::string(static_cast<size_t>(width * status.fraction), '#'), width, line);
    }
    return line.substr(0, columns - 1);
}

/// A log gets a line for each tenth of the work, unless they would crowd or fall far apart.
bool deserves_log_line(const JobProgress& last, const JobProgress& now) {
    constexpr double least_seconds = 2, most_seconds = 300;
    const double waited = now.seconds - last.seconds;
    return waited >= most_seconds || (waited >= least_seconds && now.fraction - last.fraction >= 0.1);
}

}  // namespace

void ProgressBar::wipe() {
    if (on_screen_) std::fprintf(stderr, "\r%s", erase_to_end_of_line);
    on_screen_ = false;
}

void ProgressBar::update(const JobProgress& status) {
    constexpr double seconds_between_redraws = 0.1;
    if (status.fraction >= 1) return;
    if (const int columns = terminal_columns(); columns > 0) {
        if (on_screen_ && status.seconds - shown_.seconds < seconds_between_redraws) return;
        std::fprintf(stderr, "\r%s%s", terminal_line(status, columns).c_str(), erase_to_end_of_line);
        on_screen_ = true;
        shown_ = status;
    } else if (deserves_log_line(shown_, status)) {
        print_note(figures(status, true));
        shown_ = status;
    }
}

}  // namespace tintype::cli
