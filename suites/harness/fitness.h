// Whether a case can run here.
#ifndef CASE_FITNESS_H
#define CASE_FITNESS_H

// Ends the case unless regions run on a device. A pass on the host must never look like one there.
void case_prove_offloading(void);

#endif
