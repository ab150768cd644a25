#include "checker/sources/driver/layouts.h"

// It came with the same version.
enum {
    GREEN_CONTEXT_CREATED = 29
};

static int green_words;

void ck_layouts_learn(Sanitizer_SubscriberHandle subscriber) {
    uint32_t is_enabled = 0;
    green_words = ck_sanitizer.sanitizerGetCallbackState(
                      &is_enabled, subscriber, SANITIZER_CB_DOMAIN_RESOURCE,
                      GREEN_CONTEXT_CREATED) == SANITIZER_SUCCESS;
}

const void *ck_report_for_headers(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id,
                                  const void *data, ck_report_copy *copy) {
    void *const *words = data;
    const bool is_resource = domain == SANITIZER_CB_DOMAIN_RESOURCE;
    if (domain == SANITIZER_CB_DOMAIN_EVENTS) {
        copy->event = (Sanitizer_EventData){words[0], words[1], .stream = words[2 + green_words]};
    } else if (is_resource && id >= SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_STARTING &&
               id <= SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_FINISHED) {
        const CUdevice *device = (const void *)&words[1 + green_words];
        copy->context = (Sanitizer_ResourceContextData){words[0], .device = *device};
    } else if (is_resource && id >= SANITIZER_CBID_RESOURCE_STREAM_CREATED &&
               id <= SANITIZER_CBID_RESOURCE_STREAM_DESTROY_FINISHED) {
        copy->stream = (Sanitizer_ResourceStreamData){words[0], .stream = words[1 + green_words]};
    } else {
        return data;
    }
    return copy;
}
