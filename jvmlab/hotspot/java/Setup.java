package jvmlab.hotspot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Starts the agent, and holds the settings that agent.py gave it. */
final class Setup {
    static Instrumentation instrumentation;
    static boolean rewrite;
    static long threadLimit, eventLimit, dumpLimit;
    static File folder;
    private static String pid;

    static void run(String settings, Instrumentation given) throws Exception {
        boolean second = instrumentation != null;
        if (!second) {
            instrumentation = given;
            open(Object.class.getModule(), false, "jdk.internal.misc", "jdk.internal.access",
                    "jdk.internal.loader");
        }
        Loaders.hideOurJar();
        if (second) {
            return;
        }
        String[] words = settings.split(",", 5);
        rewrite = Boolean.parseBoolean(words[0]);
        threadLimit = Long.parseLong(words[1]);
        eventLimit = Long.parseLong(words[2]);
        dumpLimit = Long.parseLong(words[3]);
        folder = new File(words[4]);
        pid = processId();
        try {
            Notes.open();
        } catch (IOException gone) { // this JVM was started after the recording had ended
            return;
        }
        Loaders.start();
        Layers.start();
        warmUp();
        hookLoadedClasses();
        Notes.add("ready", System.getProperty("java.version"), rewrite);
    }

    static File file(String suffix) {
        return new File(folder, pid + suffix);
    }

    /** Gives the agent access to packages of the JDK: with `deeply`, to their private members. */
    static void open(Module module, boolean deeply, String... packages) {
        Set<Module> us = Set.of(Setup.class.getModule());
        for (String name : packages) {
            Map<String, Set<Module>> grant = Map.of(name, us);
            instrumentation.redefineModule(
                    module, us, grant, deeply ? grant : Map.of(), Set.of(), Map.of());
        }
    }

    /** ProcessHandle costs more than all the rest of the start, so Linux is asked first. */
    private static String processId() throws IOException {
        String name = new File("/proc/self").getCanonicalFile().getName();
        return name.equals("self") ? Long.toString(ProcessHandle.current().pid()) : name;
    }

    /** So that nothing is first loaded in the transformer, or initialised on a full stack. */
    private static void warmUp() throws ClassNotFoundException {
        for (Class<?> type : new Class<?>[] {
            Hooks.class, AgentHooks.class, ModuleHooks.class, HookTable.class,
            Definition.class, Definitions.class, Requests.class,
            Activity.Open.class, Activity.Wanted.class, Agents.class, Agents.Rewritten.class,
            Rewriter.class, ClassBytes.class, CodeEditor.class, Buffer.class,
            Ending.class, HiddenClasses.class, VirtualMachineError.class, RuntimeException.class,
            IOException.class, InvocationTargetException.class, WrongMethodTypeException.class
        }) {
            Fields.UNSAFE.ensureClassInitialized(type);
        }
        Class.forName("java.util.concurrent.ConcurrentHashMap$ForwardingNode");
        Charset.defaultCharset(); // JDK 17 fixes it at its start, unless stdout's encoding is given
        Errors.describe(new Error());
        Stack.warmUp();
    }

    private static Set<?> addedReads() throws ReflectiveOperationException {
        Field field = Class.forName("java.lang.Module$ReflectionData").getDeclaredField("reads");
        Object base = Fields.UNSAFE.staticFieldBase(field);
        Object pairs = Fields.UNSAFE.getReference(base, Fields.UNSAFE.staticFieldOffset(field));
        return ((Map<?, ?>) Fields.get(pairs, pairs.getClass(), "map")).keySet();
    }

    /** For a class of the JDK's that needs its hooks only now. */
    static void hookAgain(Class<?> type) {
        Activity activity = Activity.current();
        Transformer transformer = new Transformer();
        try {
            activity.muted = true;
            if (!rewrite) {
                instrumentation.addTransformer(transformer, true);
            }
            instrumentation.retransformClasses(type);
        } catch (UnmodifiableClassException impossible) {
            // It is an ordinary class.
        } finally {
            instrumentation.removeTransformer(transformer);
            activity.muted = false;
        }
    }

    private static void hookLoadedClasses() throws Exception {
        Transformer transformer = new Transformer();
        if (!rewrite) { // no transformer stays, since the JVM prints its failure on a full stack
            for (String name : HookTable.classNames()) {
                Class.forName(Object.class.getModule(), name.replace('/', '.'));
            }
        } else if (ModuleLayer.boot().findModule("jdk.unsupported").isPresent()) {
            Class.forName("sun.misc.Unsafe", false, null); // so that its module's reads are undone
        }
        instrumentation.addTransformer(transformer, true);
        var hooked = new ArrayList<Class<?>>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (HookTable.concerns(type) && instrumentation.isModifiableClass(type)) {
                hooked.add(type);
            }
        }
        // The JVM makes each changed module read the class path's, which a program could see.
        Set<?> reads = addedReads(), earlier = new HashSet<>(reads);
        instrumentation.retransformClasses(hooked.toArray(new Class<?>[0]));
        reads.retainAll(earlier);
        if (!rewrite) {
            instrumentation.removeTransformer(transformer);
        }
    }
}
