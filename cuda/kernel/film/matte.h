#pragma once

#include "kernel/film/surface.h"

namespace tintype::kernel {

/// How many of a pixel's camera rays have met each of a few objects or materials.
struct Coverage {
    static constexpr uint32_t places = 8;

    struct Entry {
        uint32_t index, hits;
    };
    Entry entries[places];

    /// With no room, it takes the place of the rarest entry, unless that has more hits.
    TT_INLINE void add(Entry more) {
        Entry* rarest = entries;
        for (Entry& entry : entries) {
            if (entry.hits > 0 && entry.index == more.index) {
                entry.hits += more.hits;
                return;
            }
            if (entry.hits < rarest->hits) rarest = &entry;
        }
        if (rarest->hits <= more.hits) *rarest = more;
    }
};

/// What Cryptomatte is made from.
struct MattePixel {
    static constexpr FilmSum kind = FilmSum::matte;

    Coverage objects, materials;
    uint32_t count;
};

/// It takes the rays that the surface sums do, and reads those as they were before the batch.
struct AccumulateMatte {
    FilmView film;
    BatchSamples samples;

    TT_INLINE void operator()(uint32_t index) const {
        const uint32_t at = samples.batch.at(index).pixel;
        MattePixel& pixel = film.at<MattePixel>(at);
        if (samples.are_first) pixel = {};
        const uint32_t taken = samples.are_first ? 0 : film.at<SurfacePixel>(at).count;
        for (uint32_t i = 0; i < samples.batch.sample_count && taken + i < samples.most_surfaces; ++i) {
            const FirstSurface& surface = samples.surfaces[index * samples.batch.sample_count + i];
            ++pixel.count;
            if (!surface.found()) continue;
            pixel.objects.add({surface.object, 1});
            pixel.materials.add({surface.material, 1});
        }
    }
};

inline void merge_mattes(const FilmView& sum, const FilmView& more, uint32_t pixel) {
    MattePixel& own = sum.at<MattePixel>(pixel);
    const MattePixel& other = more.at<MattePixel>(pixel);
    own.count += other.count;
    for (const Coverage::Entry entry : other.objects.entries) own.objects.add(entry);
    for (const Coverage::Entry entry : other.materials.entries) own.materials.add(entry);
}

}  // namespace tintype::kernel
