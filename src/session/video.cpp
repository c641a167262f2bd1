#include "session/video.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/platform/process.h"
#include "core/scope_exit.h"
#include "core/text.h"

namespace tintype {
namespace {

using Words = std::vector<std::string>;

bool is_webm(const fs::path& video) { return lower_extension(video) == ".webm"; }

/// What players everywhere accept: chroma at half size, which needs even sides, and colours that are tagged.
Words encoding_of(const fs::path& video, bool is_transparent) {
    const bool keeps_alpha = is_transparent && is_webm(video);
    const std::string filters = fmt::format(
        "{}crop=trunc(iw/2)*2:trunc(ih/"
        "2)*2:0:0,scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,format={}",
        is_transparent && !keeps_alpha ? "format=gbrap,premultiply=inplace=1," : "",
        keeps_alpha ? "yuva420p" : "yuv420p");
    Words words = is_webm(video) ? Words{"-c:v", "libvpx-vp9", "-crf", "20", "-b:v", "0"}
                                 : Words{"-c:v", "libx264", "-crf", "16", "-movflags", "+faststart"};
    words.insert(words.end(),
                 {"-vf", filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"});
    return words;
}

void run_ffmpeg(const fs::path& video, std::initializer_list<Words> parts, const std::string& fix) {
    Words words{"ffmpeg", "-nostdin", "-loglevel", "error", "-y"};
    for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
    const std::optional<ProgramResult> result = run_program(words);
    if (!result) {
        throw Error({video.string(), "a video needs ffmpeg, which is not on the PATH",
                     "install it with `sudo apt install ffmpeg` or from https://ffmpeg.org, or save PNG frames"});
    }
    if (result->succeeded) return;
    const std::string reason = result->output.substr(0, result->output.find('\n'));
    throw Error({video.string(), reason.empty() ? "ffmpeg was stopped" : "ffmpeg failed: " + reason, fix});
}

/// So that no part of it is taken for a protocol or for a pattern.
std::string pattern_in(const fs::path& folder) {
    std::string pattern = "file:";
    for (const char letter : full_path(folder).string()) pattern.append(letter == '%' ? 2 : 1, letter);
    return pattern + "/frame-%04d.png";
}

}  // namespace

bool is_video(const fs::path& file) { return is_webm(file) || lower_extension(file) == ".mp4"; }

void check_video_path(const fs::path& video) {
    check_writable(video);
    const Words encoder{"-c:v", is_webm(video) ? "libvpx-vp9" : "libx264"};
    run_ffmpeg(video, {{"-f", "lavfi", "-i", "color=size=16x16", "-frames:v", "1"}, encoder, {"-f", "null", "-"}},
               fmt::format("install an ffmpeg that has {}, or use the other of .mp4 and .webm", encoder.back()));
}

fs::path frames_of_video(const fs::path& video) { return fs::path(video.string() + ".frames") / "frame.png"; }

void encode_video(const fs::path& video, const VideoFrames& source) {
    const fs::path folder = source.frames.parent_path(), draft = full_path(folder) / ("video" + lower_extension(video));
    const ScopeExit remove_draft([&] { try_to_remove(draft); });
    run_ffmpeg(
        video,
        {{"-framerate", fmt::format("{}", source.rate), "-start_number", "0", "-i", pattern_in(folder)},
         encoding_of(video, source.are_transparent),
         {"-frames:v", std::to_string(source.count), "file:" + draft.string()}},
        fmt::format("its frames are kept in {}, so the same command need not render them again", folder.string()));
    write_file(video, read_file(draft));
}

}  // namespace tintype
