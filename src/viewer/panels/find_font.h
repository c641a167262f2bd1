#pragma once

#include <filesystem>

namespace tintype::viewer {

enum class Weight { regular, medium, semibold };

/// Inter, else the system's sans-serif. Empty if there is none that ImGui can read.
std::filesystem::path find_font(Weight weight);

}  // namespace tintype::viewer
