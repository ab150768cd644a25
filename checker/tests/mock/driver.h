// What the mock libraries need of the mock driver.
#ifndef CK_TESTS_MOCK_DRIVER_H
#define CK_TESTS_MOCK_DRIVER_H

// Reports the launch of a kernel with two pointers for arguments.
void mock_launch(void *stream, const void *first, const void *second);

#endif
