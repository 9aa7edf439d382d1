package jvmlab.hotspot;

import jdk.internal.misc.Unsafe;

/** Reads and writes the JDK's private fields, where the program could override their getters. */
final class Fields {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();

    static long offset(Class<?> owner, String name) {
        return UNSAFE.objectFieldOffset(owner, name);
    }

    static void set(Object object, Class<?> owner, String name, Object value) {
        UNSAFE.putReferenceVolatile(object, offset(owner, name), value);
    }

    static Object get(Object object, Class<?> owner, String name) {
        return UNSAFE.getReference(object, offset(owner, name));
    }
}
