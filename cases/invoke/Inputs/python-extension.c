// An extension module, which takes its symbols from the interpreter that loads it.
#include <Python.h>

static PyObject *apply(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *function;
    long long whole;
    double real;
    if (!PyArg_ParseTuple(arguments, "OLd", &function, &whole, &real))
        return NULL;
    return PyObject_CallFunction(function, "dL", real, whole);
}

static PyMethodDef methods[] = {{"apply", apply, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "sample", .m_methods = methods};

PyMODINIT_FUNC PyInit_sample(void)
{
    return PyModule_Create(&definition);
}
