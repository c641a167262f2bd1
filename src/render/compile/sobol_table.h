#pragma once

#include "kernel/sampling/sampler.h"

namespace tintype {

const kernel::SobolTable& sobol_table();

}  // namespace tintype
