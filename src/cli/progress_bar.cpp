#include "cli/progress_bar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "cli/messages.h"
#include "core/platform.h"
#include "core/text.h"

namespace tintype::cli {
namespace {

constexpr const char* erase_to_end_of_line = "\x1b[K";

std::string figures(const ProgressStatus& status) {
    const double seconds_left = status.seconds * (1 - status.fraction) / status.fraction;
    return fmt::format("{:3}%  {} spp  {}  {} left", static_cast<int>(100 * status.fraction),
                       format_count(status.samples), format_speed(status.samples_per_second),
                       format_duration(seconds_left));
}

/// Stops short of the last column, where a terminal would wrap.
std::string terminal_line(const ProgressStatus& status, int columns) {
    constexpr int room_for_figures = 60, narrowest = 10, widest = 50;
    std::string line = figures(status);
    if (const int width = std::min(columns - room_for_figures, widest); width >= narrowest) {
        line = fmt::format("[{:<{}}] {}", std::string(static_cast<size_t>(width * status.fraction), '#'), width, line);
    }
    return line.substr(0, columns - 1);
}

/// A log gets a line for each tenth of the work, unless they would crowd or fall far apart.
bool deserves_log_line(const ProgressStatus& last, const ProgressStatus& now) {
    constexpr double least_seconds = 2, most_seconds = 300;
    const double waited = now.seconds - last.seconds;
    return waited >= most_seconds || (waited >= least_seconds && now.fraction - last.fraction >= 0.1);
}

}  // namespace

ProgressBar::~ProgressBar() {
    if (on_screen_) std::fprintf(stderr, "\r%s", erase_to_end_of_line);
}

void ProgressBar::update(const ProgressStatus& status) {
    constexpr double seconds_between_redraws = 0.1;
    if (status.fraction <= 0 || status.fraction >= 1) return;
    if (const int columns = terminal_columns(); columns > 0) {
        if (on_screen_ && status.seconds - shown_.seconds < seconds_between_redraws) return;
        std::fprintf(stderr, "\r%s%s", terminal_line(status, columns).c_str(), erase_to_end_of_line);
        on_screen_ = true;
        shown_ = status;
    } else if (deserves_log_line(shown_, status)) {
        print_note(figures(status));
        shown_ = status;
    }
}

}  // namespace tintype::cli
