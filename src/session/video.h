#pragma once

#include <span>

#include "core/files.h"

// MP4 and WebM, which ffmpeg makes from numbered PNGs. Those wait in a folder beside the video until it is whole, so an
// interrupted video goes on as any other sequence does.

namespace tintype {

inline constexpr double default_video_rate = 30;

bool is_video(const fs::path& file);

/// Throws Error unless the file can be written, and ffmpeg can encode it.
void check_video_path(const fs::path& video);

/// The output, without a number, that the video's frames are rendered to: "a.mp4.frames/frame.png".
fs::path frames_of_video(const fs::path& video);

struct VideoFrames {
    fs::path frames;  // as `frames_of_video` gave it
    uint32_t count;
    double rate;  // a second
    bool are_transparent;
};

/// A WebM keeps transparency, and an MP4 has black behind it. Throws Error.
void encode_video(const fs::path& video, const VideoFrames& source);

}  // namespace tintype
