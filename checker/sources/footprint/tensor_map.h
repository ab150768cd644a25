// A CUtensorMap, for the probe. CUDA calls it opaque. This is what cuTensorMapEncodeTiled was seen
// to make for compute capability 9.0, and it is used on no other GPU.
#ifndef CK_SOURCES_FOOTPRINT_TENSOR_MAP_H
#define CK_SOURCES_FOOTPRINT_TENSOR_MAP_H

#define CK_ON_GPU __attribute__((device, always_inline))

enum {
    CK_TENSOR_AXES = 5
};

struct ck_tensor_map {
    unsigned long long address;
    unsigned format;
    unsigned strides[CK_TENSOR_AXES - 1]; // in units of 16 bytes
    unsigned upper_strides;               // four more bits of each
    unsigned last_places[CK_TENSOR_AXES];
    unsigned char steps[3]; // 0 where no element is skipped
    unsigned char last_in_box[CK_TENSOR_AXES];

    // Neither for im2col nor interleaved, and with no element skipped.
    CK_ON_GPU bool is_plain() const {
        return (format & 0x180f) == 0 && (steps[0] | steps[1]) == 0;
    }

    CK_ON_GPU int axes() const {
        return (format >> 4 & 7) + 1;
    }

    // Each hexadecimal digit is that of one type.
    CK_ON_GPU unsigned element_bytes() const {
        return 0x28442884421ULL >> 4 * (format >> 7 & 15) & 15;
    }

    CK_ON_GPU long size(int axis) const {
        return last_places[axis] + 1L;
    }

    CK_ON_GPU long box(int axis) const {
        return last_in_box[axis] + 1;
    }

    // In bytes, for any axis but the first.
    CK_ON_GPU long stride(int axis) const {
        return 16 * ((long)(upper_strides >> 4 * (axis - 1) & 15) << 32 | strides[axis - 1]);
    }
};

#endif
