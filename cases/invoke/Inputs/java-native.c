// The native methods of jni.java.
#include <jni.h>
#include <pthread.h>
#include <stddef.h>

static JavaVM *machine;
static jclass program;

JNIEXPORT jdouble Java_Program_mix(JNIEnv *env, jclass type, jbyte small, jlong large,
                                   jfloat single, jdouble real)
{
    jmethodID twice = (*env)->GetStaticMethodID(env, type, "twice", "(D)D");
    return (*env)->CallStaticDoubleMethod(env, type, twice, small + (double)large + single + real);
}

static void *visit(void *unused)
{
    JNIEnv *env;
    if ((*machine)->AttachCurrentThread(machine, (void **)&env, NULL) != JNI_OK)
        return unused;
    (*env)->CallStaticVoidMethod(env, program,
                                 (*env)->GetStaticMethodID(env, program, "greet", "()V"));
    (*machine)->DetachCurrentThread(machine);
    return unused;
}

JNIEXPORT void Java_Program_visitFromC(JNIEnv *env, jclass type)
{
    pthread_t thread;
    (*env)->GetJavaVM(env, &machine);
    program = (*env)->NewGlobalRef(env, type);
    if (pthread_create(&thread, NULL, visit, NULL) == 0)
        pthread_join(thread, NULL);
}
