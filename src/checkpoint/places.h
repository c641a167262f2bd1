#pragma once

#include <filesystem>
#include <string>

namespace tintype {

/// Two ways to find a file that a saved render refers to: one survives moving the render, the other moving both.
struct Place {
    std::filesystem::path absolute;
    std::filesystem::path relative;  // to the render's folder
};

Place place_of(const std::filesystem::path& file, const std::filesystem::path& render);

/// Looks by the relative path, by the absolute one, beside the render and in the working folder. Of several files it
/// takes the first that has `digest`; with none it gives the absolute path.
std::filesystem::path find_again(const Place& place, const std::string& digest, const std::filesystem::path& render);

}  // namespace tintype
