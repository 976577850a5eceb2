// A JVMTI agent that prints the method in which each exception of the main thread is thrown.
#include <jvmti.h>
#include <stdio.h>
#include <string.h>

static void JNICALL on_exception(jvmtiEnv *tool, JNIEnv *env, jthread thread, jmethodID method,
                                 jlocation place, jobject thrown, jmethodID catcher,
                                 jlocation catching_place)
{
    (void)env, (void)place, (void)thrown, (void)catcher, (void)catching_place;
    char *name;
    jint depth;
    if ((*tool)->GetMethodName(tool, method, &name, NULL, NULL) != JVMTI_ERROR_NONE)
        return;
    if ((*tool)->GetFrameCount(tool, thread, &depth) == JVMTI_ERROR_NONE)
        printf("thrown in %s, %d frames deep\n", name, (int)depth);
    fflush(stdout);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *machine, char *options, void *reserved)
{
    (void)reserved;
    jvmtiEnv *tool;
    jvmtiCapabilities wanted = {.can_generate_exception_events = 1};
    jvmtiEventCallbacks callbacks = {.Exception = on_exception};
    printf("loaded with %s\n", options);
    if ((*machine)->GetEnv(machine, (void **)&tool, JVMTI_VERSION_1_2) != JNI_OK)
        return JNI_ERR;
    (*tool)->AddCapabilities(tool, &wanted);
    (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks);
    return (jint)(*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_EXCEPTION, NULL);
}
