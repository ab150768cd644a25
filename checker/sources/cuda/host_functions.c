#include "checker/sources/cuda/host_functions.h"

#include "checker/sources/cuda/calls.h"

static void reach(void *news) {
    ck_tell_all_later(news);
}

void ck_host_function_precede(ck_stream *stream) {
    ck_news *ahead = CK_NEW(ck_news);
    ahead->mark = ck_new_numbers(1);
    ck_emit_join(ck_stream_queue(stream), ahead->mark);
    if (CK_CUDA(cuLaunchHostFunc, stream->handle, reach, ahead) != 0) {
        reach(ahead);
    }
}
