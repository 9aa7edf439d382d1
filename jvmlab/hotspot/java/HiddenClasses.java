package jvmlab.hotspot;

import java.lang.StackWalker.StackFrame;
import java.security.ProtectionDomain;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Notes hidden classes, which get their full names only as they are defined. */
final class HiddenClasses {
    /** One of the program's, between its bytes and its first sight of us. */
    static final class Pending {
        String prefix;
        Definition definition;
    }

    static byte[] begin(Class<?> host, String name, byte[] bytes, ProtectionDomain domain) {
        ClassLoader loader = host.getClassLoader();
        Activity activity = Activity.current();
        if (name.contains("$$Lambda") || !StackWalker.getInstance().walk(new IsByProgram())) {
            activity.lambdaBytes = bytes;
            return bytes;
        }
        Pending pending = new Pending();
        pending.prefix = name.replace('/', '.') + '/';
        pending.definition = Definitions.note(loader, pending.prefix, bytes, domain);
        if (pending.definition == null) {
            return bytes;
        }
        Notes.add("hidden", Stack.whole(0), host.getModule().getName());
        activity.hidden = pending;
        activity.wanted = new Activity.Wanted(pending.prefix, Loaders.id(loader));
        try {
            if (host.getModule().isNamed()) {
                ModuleClasses.letReadHooks(host.getModule());
            }
            return Loaders.seesHooks(loader) ? Rewriter.ofProgram(bytes, pending.definition) : bytes;
        } catch (RuntimeException malformed) {
            return bytes;
        }
    }

    /** Its initialiser may run before its definition returns. */
    static Definition named(Class<?> type, Loaders.Entry loader) {
        Activity activity = Activity.current();
        Pending pending = activity.hidden;
        if (pending == null || !type.getName().startsWith(pending.prefix)) {
            return null;
        }
        activity.hidden = null;
        loader.defined.put(type.getName(), pending.definition);
        return pending.definition;
    }

    /** A lambda's class has the instruction that initialises the class of `Leaf::new`. */
    static void succeeded(Class<?> type) {
        Activity activity = Activity.current();
        byte[] bytes = activity.lambdaBytes;
        activity.lambdaBytes = null;
        boolean lambda = Definitions.of(type) == null && type.getName().contains("$$Lambda");
        if (lambda && bytes != null && !Notes.isFull()) {
            Notes.queue("lambda", type.getName(), Notes.save(bytes, 0, bytes.length), bytes.length);
        }
    }

    /** Whether it is the program that asks a Lookup to define the class, and not the JDK. */
    private static final class IsByProgram implements Function<Stream<StackFrame>, Boolean> {
        @Override
        public Boolean apply(Stream<StackFrame> stack) {
            for (Iterator<StackFrame> each = stack.iterator(); each.hasNext(); ) {
                String name = each.next().getClassName();
                if (!name.startsWith("jvmlab.hotspot.") && !name.startsWith("java.lang.System$")
                        && !name.startsWith("java.lang.invoke.MethodHandles$Lookup")) {
                    return !name.startsWith("java.");
                }
            }
            return false;
        }
    }
}
