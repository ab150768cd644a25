// Where a Python script is. Its native stack shows only the interpreter.
#ifndef CK_PROCESS_PYTHON_STACK_H
#define CK_PROCESS_PYTHON_STACK_H

// This thread's traceback, as `faulthandler` prints it, until the next call. NULL outside Python.
const char *ck_python_stack(void);

#endif
