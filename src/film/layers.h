#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "device/device.h"
#include "film/motion.h"
#include "kernel/film/layers.h"
#include "scene/settings.h"

// The two tables that describe a film: its sums, and the layers that are read from them. Allocating, accumulating,
// merging, sending between ranks, saving and `--layers` all follow from these.

namespace tintype {

/// An EXR's channels of one quantity: "P." and "XYZ" are P.X, P.Y and P.Z. Without letters, the prefix is the only one.
struct ChannelNames {
    std::string_view prefix, letters;
};

struct SumInfo {
    /// A uint32_t of the pixel's record.
    struct Count {
        std::string_view channel;
        size_t offset;
        std::optional<size_t> at_most;  // the offset of another
    };

    /// A double of the record for each letter. Merging adds them, and an EXR has them divided by a count.
    struct Total {
        ChannelNames channels;
        size_t offset, count_offset;
        std::optional<FilmLayer> layer;   // unless that is asked for, the channels' names begin with "state."
        std::string_view length_channel;  // for a direction, which is stored at unit length
        bool never_negative = false;
    };

    /// What it is made of. Those of the pixels' centres have nothing below: they are traced once, and an EXR has them
    /// as their layers' channels.
    enum class Source : uint8_t { radiance, first_surfaces, centers };

    FilmSum sum;
    size_t pixel_bytes;
    Source source = Source::radiance;
    void (*accumulate)(Device&, const kernel::FilmView&, const kernel::BatchSamples&, FilmSum) = nullptr;
    std::vector<Count> counts;  // an EXR that has the first holds the sum
    std::vector<Total> totals;
    bool adds_up = true;  // in a merge, before whatever `merge` does
    void (*merge)(const kernel::FilmView& sum, const kernel::FilmView& more, uint32_t pixel) = nullptr;
};

struct LayerInfo {
    FilmLayer layer;
    FilmSum sum;
    std::string_view name;  // as `--layers` and an EXR's header have it; empty if it is only shown
    std::string_view help;
    std::optional<ChannelNames> channels;  // in an EXR, besides those that store its sum
    uint8_t components = 3;                // of the four that it is resolved to, that mean something
    bool is_whole = false;                 // they are whole numbers
};

/// A sum comes before any that it reads, so it sees them as they were before a batch or a merge.
std::span<const SumInfo> all_sums();
const SumInfo& info_of(FilmSum sum);

/// Those that an EXR can be given besides its colour.
std::span<const LayerInfo> saved_layers();
const LayerInfo& info_of(FilmLayer layer);
/// Throws Error, with no `where`, unless it is one of the `saved_layers`.
FilmLayer layer_named(std::string_view name);

/// The same, but it may also be "all", "none", or "passes" for the seven of those that add up to the picture.
std::set<FilmLayer> layers_named(std::string_view name);

inline FilmSum sum_of(FilmLayer layer) { return info_of(layer).sum; }

/// What a film gathers besides the colour. None of it changes the colour, or costs anything while it is off.
struct FilmLayers {
    std::set<FilmSum> sums;
    uint32_t surface_samples = max_samples_per_pixel;  // a pixel's surface layers take no more, and cost no more time
    std::shared_ptr<const std::vector<OtherView>> motion_to;  // one for each view; without them motion is zero

    bool has(FilmSum sum) const { return sum == FilmSum::color || sums.contains(sum); }
    void add(FilmSum sum) {
        if (!has(sum)) sums.insert(sum);
    }
    FilmLayers with(FilmSum sum, bool is_on = true) const;

    /// With so many, if it has any.
    FilmLayers with_light_groups(size_t count) const;
    uint32_t light_groups() const;

    /// Whether one that it has is made of that, and is not among `others`.
    bool needs(SumInfo::Source source, const FilmLayers& others) const;
    bool needs(SumInfo::Source source) const { return needs(source, {}); }

    uint64_t bytes_per_pixel() const;

    bool operator==(const FilmLayers&) const = default;
};

}  // namespace tintype
