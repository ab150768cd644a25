// An in-order queue of library work, which runs beside the program and its target regions.
//
// Nothing orders a stream with a target region. A region without `nowait` is finished when it
// returns, so library calls may follow it. The other way round needs sd_stream_wait.
#ifndef SD_INTEROP_STREAM_H
#define SD_INTEROP_STREAM_H

// One host thread at a time may use a stream and the plans made on it.
typedef struct sd_stream sd_stream;

sd_stream *sd_stream_create(void);

// Waits for the stream first.
void sd_stream_destroy(sd_stream *stream);

// Returns when all work queued so far has finished.
void sd_stream_wait(sd_stream *stream);

// When shaking, holds both streams and lets them go at the same moment, so that the work queued
// on them next overlaps. This exposes a plan or work area that they share.
void sd_stream_release_together(sd_stream *first, sd_stream *second);

// Where the stream came from, in words.
const char *sd_stream_origin(const sd_stream *stream);

// For the interop layer itself:

// The back end's queue behind `stream`, about to get library work. A shaken run holds it back here.
struct sd_queue *sd_stream_begin_work(sd_stream *stream);

// The same queue, for setting up and for calls that wait by themselves.
struct sd_queue *sd_stream_queue(sd_stream *stream);

#endif
