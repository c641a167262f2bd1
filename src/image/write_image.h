#pragma once

#include "core/atomic_file.h"
#include "image/exr_file.h"
#include "image/image.h"
#include "image/tone_map.h"

namespace tintype {

/// What an EXR holds besides R, G, B and A. Other formats leave it out.
struct ExrExtras {
    ExrChannels channels;
    ExrAttributes attributes;
    bool compress = true;  // without loss. Noisy floats shrink little, and take many times longer to write
};

/// Whether `file` ends in an extension that write_image knows.
bool has_image_extension(const fs::path& file);

/// Throws Error unless `file` has an extension that write_image knows and can be created.
void check_image_path(const fs::path& file);

/// Writes linear, premultiplied pixels. .exr (float32), .pfm and .hdr stay linear; .png and .jpg are developed with
/// `look`. A failure throws Error and leaves any previous file whole.
void write_image(const fs::path& file, const FloatImage& linear, const Look& look = {}, const ExrExtras& extras = {},
                 const AtomicFile::Guard& guard = {});

}  // namespace tintype
