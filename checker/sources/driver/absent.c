// Takes the place of the driver's view in a build that lacks NVIDIA's headers.
#include "checker/process/lock.h"
#include "checker/process/log.h"
#include "checker/sources/driver/attach.h"

void ck_driver_attach(void (*between_calls)(void)) {
    (void)between_calls;
    ck_lock();
    ck_log("unattached\tthis build was made without its headers");
    ck_unlock();
}

void ck_driver_finish(void) {
}
