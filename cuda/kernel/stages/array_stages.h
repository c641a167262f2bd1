#pragma once

#include <variant>

#include "kernel/caustics/photon_map.h"
#include "kernel/film/blur.h"
#include "kernel/film/denoising.h"
#include "kernel/film/matte.h"
#include "kernel/film/relight.h"
#include "kernel/film/resolve.h"
#include "kernel/guiding/fitting.h"
#include "kernel/stages/update_flags.h"
#include "kernel/staging/blur_environment.h"
#include "kernel/staging/open_light.h"

namespace tintype::kernel {

/// Every stage that Device::launch can run: those for which the host knows how many calls there are.
struct ArrayStage
    : std::variant<AccumulateColor, AccumulateSurface, AccumulateVariance, AccumulateBlur, AccumulateMatte,
                   AccumulateLight<1>, AccumulateLight<LightPass::count>, LevelBlocks, MeasureBlocks, MeasureBlur,
                   ListVariances, ResolveLayer, PackLayer, UpdatePrimitiveFlags, IndexPhotons, ThinVertices,
                   SumVertices, InheritCells, AssignVertices, UpdateMixtures, PublishCells, ListPaths, SurveyOpenLight,
                   ShrinkEnvironment, BlurEnvironment, AccumulateSight, AccumulateStagedLight, Relight, RestoreCoverage,
                   PaintClearness, RestoreAlpha, CopyPixels> {
    using variant::variant;
};

}  // namespace tintype::kernel
