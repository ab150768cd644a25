// cuFFT's plans and transforms.
#ifndef CK_SOURCES_LIBRARIES_FFT_H
#define CK_SOURCES_LIBRARIES_FFT_H

#include "checker/sources/call.h"

extern const ck_hook ck_fft_hooks[];

#endif
