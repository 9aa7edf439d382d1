package jvmlab.hotspot;

import java.security.CodeSource;
import java.security.ProtectionDomain;
import jdk.internal.vm.annotation.DontInline;

/** Notes the classes that are defined, and saves their bytes as they were before rewriting. */
final class Definitions {
    /** The definition may yet fail. Null for a class of the JDK's, and for a name that is taken. */
    static Definition begin(ClassLoader loader, String name, byte[] bytes, ProtectionDomain domain) {
        Loaders.Entry entry = Loaders.entry(loader);
        name = (name == null ? declaredName(bytes) : name).replace('/', '.');
        Definition definition = note(loader, name, bytes, domain);
        Definition earlier = entry.defined.get(name);
        if (definition == null || (earlier != null && earlier.succeeded)) {
            return null;
        }
        // The bootstrap loader has no `addClass`.
        (loader == null ? entry.defined : entry.begun).put(name, definition);
        return definition;
    }

    static Definition note(ClassLoader loader, String name, byte[] bytes, ProtectionDomain domain) {
        Loaders.Entry entry = Loaders.entry(loader);
        CodeSource source = domain == null ? null : domain.getCodeSource();
        Definition definition = new Definition();
        String origin = source == null ? "" : Loaders.spelt(source.getLocation());
        int second = name.indexOf('.', name.indexOf('.') + 1);
        int end = second >= 0 ? second : name.indexOf('.') + 1;
        definition.library = (origin + name.substring(0, end)).intern();
        definition.generated = name.startsWith("$Proxy", name.lastIndexOf('.') + 1);
        if (origin.startsWith("jrt:/jdk.") || origin.startsWith("jrt:/java.")) {
            return null;
        }
        Loaders.notePath(loader, entry);
        definition.savedAt = Notes.save(bytes, 0, definition.size = bytes.length);
        Notes.queue("define", entry.id, name, origin, definition.generated,
                definition.savedAt, definition.size);
        return definition;
    }

    static String declaredName(byte[] bytes) {
        try {
            return new ClassBytes(bytes).name();
        } catch (RuntimeException malformed) {
            return "";
        }
    }

    static void succeeded(ClassLoader loader, Class<?> type) {
        Loaders.Entry entry = Loaders.entry(loader);
        Definition definition = entry == null ? null : entry.begun.remove(type.getName());
        if (definition != null) {
            entry.defined.put(type.getName(), definition);
            Activity.Open request = Activity.current().request(type.getName());
            boolean asked = entry.id == Loaders.APP && request != null && request.noted;
            String stack = asked ? Stack.AS_BEFORE : Stack.nearIfPossible();
            Notes.add("defined", stack, entry.id, type.getName(), type.getModule().getName());
            definition.succeeded = true;
        }
    }

    /** For a redefinition. A class that is older than the agent has no definition of ours. */
    static Definition again(Class<?> type, byte[] bytes) {
        Definition definition = of(type);
        if (definition == null) {
            definition = new Definition();
        } else {
            Notes.add("replacing", Loaders.id(type.getClassLoader()), type.getName(),
                    Notes.save(bytes, 0, bytes.length), bytes.length);
        }
        definition.redefined = true;
        return definition;
    }

    @DontInline
    static Definition of(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader == null && type.getModule().isNamed()) {
            return null;
        }
        Loaders.Entry entry = Loaders.entry(loader);
        Definition definition = entry == null ? null : entry.defined.get(type.getName());
        boolean unnamedYet = definition == null && entry != null && type.isHidden();
        return unnamedYet ? HiddenClasses.named(type, entry) : definition;
    }

    /** Notes a class that has no definition in the notes, once. Returns the id of its loader. */
    static int describe(Class<?> type) {
        Loaders.Entry entry = Loaders.entry(type.getClassLoader());
        entry = entry == null ? Loaders.entry(null) : entry;
        String name = type.getName();
        if (!entry.defined.containsKey(name) && !Activity.current().muted) {
            synchronized (Notes.LOCK) {
                if (entry.described.add(name)) {
                    Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
                    StringBuilder interfaces = new StringBuilder();
                    for (Class<?> each : type.getInterfaces()) {
                        interfaces.append(each.getName()).append(';');
                    }
                    Notes.queue("library", entry.id, name, type.getModule().getName(),
                            type.isInterface(), parent == null ? "" : parent.getName(), interfaces);
                }
            }
        }
        return entry.id;
    }
}
