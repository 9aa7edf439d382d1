package jvmlab.hotspot;

import java.lang.instrument.ClassDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.VM;

/** Notes what the program's own agents do to classes, and keeps our changes from their sight. */
final class Agents {
    /** A class file that we have rewritten, on its way to the transformers that come after ours. */
    static final class Rewritten {
        Definition definition; // null for a class of the JDK's
        byte[] plain, ours;
    }

    /** A call of `redefineClasses` or `retransformClasses` that has not returned yet. */
    static final class Call {
        Call outer;
        final List<Definition> definitions = new ArrayList<>();
        // As they were before.
        final List<Map<String, int[]>> moves = new ArrayList<>();
        final List<byte[]> files = new ArrayList<>();
        boolean withBytes;
    }

    /** Whether the program has added a transformer. */
    static volatile boolean present;

    /** Whether the JVM was started with an agent besides ours. */
    static boolean areGiven() {
        for (String word : VM.getRuntimeArguments()) {
            if (word.startsWith("-javaagent:") && !word.contains("jvmlab-agent.jar")) {
                return true;
            }
        }
        return false;
    }

    /**
     * Once a transformer like ours has changed a class, JDK 17 starts each retransformation from the
     * bytes of that time, and so undoes later redefinitions. It must not do that on our account.
     */
    static byte[] startingPoint(Definition definition, byte[] bytes) {
        Call call = Activity.current().redefining;
        if (call == null || Runtime.version().feature() >= 20) {
            return bytes;
        }
        if (call.withBytes && !definition.changedByOthers) {
            definition.redefinedAs = bytes;
        }
        return call.withBytes || definition.redefinedAs == null ? bytes : definition.redefinedAs;
    }

    /** Our last rewriting on this thread, if these bytes came from it. */
    static Rewritten source(byte[] bytes) {
        Rewritten last = Activity.current().rewritten;
        return last != null && Arrays.equals(bytes, last.ours) ? last : null;
    }

    /** Returns what the JVM is to get in place of the transformer's result. */
    static byte[] transformed(
            Object transformer, ClassLoader loader, String name, Class<?> redefined,
            byte[] before, byte[] after, Throwable thrown, Rewritten source) {
        Activity.current().rewritten = source; // the transformer may have loaded other classes
        boolean changed = after != null && !Arrays.equals(before, after);
        if (changed || (thrown != null && !Notes.isFull())) {
            byte[] result = changed ? after : new byte[0];
            if (redefined != null) {
                Definitions.describe(redefined);
            }
            Notes.add("transformed", Stack.nearIfPossible(), Loaders.id(loader),
                    name == null ? Definitions.declaredName(before) : name, redefined != null,
                    Definitions.describe(transformer.getClass()), transformer.getClass().getName(),
                    Errors.describe(thrown), Notes.save(before, 0, before.length), before.length,
                    Notes.save(result, 0, result.length), result.length);
        }
        if (source == null || after == null) {
            return after;
        }
        if (source.definition != null) {
            source.definition.changedByOthers = true;
        }
        byte[] again = changed ? Transformer.rewritten(after, source.definition) : source.ours;
        return again == null ? after : again;
    }

    /** Takes the definitions of `redefineClasses`, or the classes of `retransformClasses`. */
    static void begin(Object[] asked) {
        Activity activity = Activity.current();
        Call call = new Call();
        call.outer = activity.redefining;
        call.withBytes = asked instanceof ClassDefinition[];
        activity.redefining = call;
        Notes.add("redefining", Stack.whole(1), call.withBytes);
        for (Object each : asked == null ? new Object[0] : asked) {
            ClassDefinition given = each instanceof ClassDefinition known ? known : null;
            Class<?> type = given == null ? (Class<?>) each : given.getDefinitionClass();
            if (type != null) {
                byte[] bytes = given == null ? new byte[0] : given.getDefinitionClassFile();
                Notes.add("offered", Definitions.describe(type), type.getName(),
                        Notes.save(bytes, 0, bytes.length), bytes.length);
                Definition definition = Definitions.of(type);
                if (definition != null) {
                    call.definitions.add(definition);
                    call.moves.add(definition.moves);
                    call.files.add(definition.redefinedAs);
                }
            }
        }
    }

    static void end(Throwable thrown) {
        Activity activity = Activity.current();
        Call call = activity.redefining;
        activity.redefining = call.outer;
        for (int index = 0; thrown != null && index < call.moves.size(); index++) {
            call.definitions.get(index).moves = call.moves.get(index);
            call.definitions.get(index).redefinedAs = call.files.get(index);
        }
        Notes.add("redefined", Errors.describe(thrown));
    }
}
