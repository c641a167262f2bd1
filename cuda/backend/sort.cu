#include <cub/device/device_radix_sort.cuh>

#include "backend/check.h"
#include "backend/launches.h"

namespace tintype {

void launch_sort(void* scratch, size_t& scratch_bytes, const uint64_t* keys, uint64_t* sorted, uint32_t count,
                 cudaStream_t stream) {
    check(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, keys, sorted, static_cast<int>(count), 0, 64, stream),
          "sorting");
}

}  // namespace tintype
