// An extension whose profiling hook counts calls of Python functions.
#include <Python.h>

static long calls;

static int on_event(PyObject *unused, PyFrameObject *frame, int what, PyObject *detail)
{
    (void)unused, (void)frame, (void)detail;
    calls += what == PyTrace_CALL;
    return 0;
}

static PyObject *count_calls(PyObject *module, PyObject *function)
{
    (void)module;
    PyEval_SetProfile(on_event, NULL);
    PyObject *result = PyObject_CallObject(function, NULL);
    PyEval_SetProfile(NULL, NULL);
    return result ? PyLong_FromLong(calls) : NULL;
}

static PyMethodDef methods[] = {{"count_calls", count_calls, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "hook", .m_methods = methods};

PyMODINIT_FUNC PyInit_hook(void)
{
    return PyModule_Create(&definition);
}
