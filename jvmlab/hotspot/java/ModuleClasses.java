package jvmlab.hotspot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.ref.WeakReference;
import java.security.ProtectionDomain;
import java.util.Arrays;
import jdk.internal.access.SharedSecrets;

/**
 * Rewrites the classes of the program's named modules before the JVM gets them. If a transformer
 * did it, the JVM would let their module read the class path, and an access that must fail would not.
 */
final class ModuleClasses {
    /** Returns the array to define the class from. If it is another, all of it is the class file. */
    static byte[] prepared(
            ClassLoader loader, String name, byte[] bytes, int start, int size, ProtectionDomain domain) {
        Loaders.Entry entry = Loaders.entry(loader);
        if (entry == null || entry.modules.isEmpty()) {
            return bytes;
        }
        byte[] plain = Arrays.copyOfRange(bytes, start, start + size);
        name = (name == null ? Definitions.declaredName(plain) : name).replace('/', '.');
        WeakReference<Module> known = entry.modules.get(packageOf(name));
        Module module = known == null ? null : known.get();
        if (module == null) {
            return bytes;
        }
        Definition definition = Definitions.begin(loader, name, plain, domain);
        byte[] ours = null;
        if (definition != null && !definition.generated && Loaders.seesHooks(loader)) {
            letReadHooks(module);
            ours = Transformer.rewritten(plain, definition);
            definition.prepared = true;
        }
        return Activity.current().prepared = ours == null ? plain : ours;
    }

    static String packageOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    /** They are in the bootstrap loader's unnamed module. */
    static void letReadHooks(Module module) {
        Activity activity = Activity.current();
        boolean muted = activity.muted;
        try {
            activity.muted = true;
            SharedSecrets.getJavaLangAccess().addReads(module, Hooks.class.getModule());
        } finally {
            activity.muted = muted;
        }
    }

    /** Whether the transformer is being shown the class that this thread has just prepared. */
    static boolean isPrepared(byte[] bytes) {
        Activity activity = Activity.current();
        boolean same = Arrays.equals(bytes, activity.prepared);
        activity.prepared = same ? null : activity.prepared;
        return same;
    }

    /** A retransformation starts from what the JVM was given, which has our calls already. */
    static byte[] withoutHooks(Definition definition, byte[] bytes) {
        boolean ours = definition.prepared
                && new String(bytes, ISO_8859_1).contains("jvmlab/hotspot/Hooks");
        byte[] plain = ours ? Notes.saved(definition.savedAt, definition.size) : null;
        return plain == null ? bytes : plain;
    }
}
