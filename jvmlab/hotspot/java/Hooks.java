package jvmlab.hotspot;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Member;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the methods in HookTable call, unless they name another class.
 *
 * <p>A program may be out of stack or heap. Printing, initialising and ending must work all the
 * same, so those hooks give up their note. The others fail with their method, which keeps the notes
 * true.
 */
public final class Hooks {
    private static final int LOCATED_PRINTS = 50_000; // walking the stack is slow
    private static final int BY_JAR = 2, BY_MODULE = 3; // the launcher's LM_JAR and LM_MODULE
    private static final long FD = Fields.offset(FileOutputStream.class, "fd");
    private static final AtomicInteger running = new AtomicInteger();
    private static int prints;

    // Input and output.

    public static void reading(FileInputStream stream) throws IOException {
        Notebook.reading(stream);
    }

    public static void write(FileOutputStream stream, byte[] bytes, int start, int length) {
        try {
            Object fd = Fields.UNSAFE.getReference(stream, FD);
            if ((fd == FileDescriptor.out || fd == FileDescriptor.err) && fits(bytes, start, length)) {
                boolean located = prints < LOCATED_PRINTS;
                prints += located ? 1 : 0;
                Notes.add("print", located ? Stack.nearIfPossible() : "",
                        fd == FileDescriptor.out ? "out" : "err",
                        Notes.save(bytes, start, length), length);
            }
        } catch (VirtualMachineError exhausted) {
            // The text still reaches the trace, if there is a pipe.
        }
    }

    public static void write(FileOutputStream stream, byte[] bytes) {
        write(stream, bytes, 0, bytes == null ? 0 : bytes.length);
    }

    public static void write(FileOutputStream stream, int single) {
        Object fd = Fields.UNSAFE.getReference(stream, FD);
        if (fd == FileDescriptor.out || fd == FileDescriptor.err) {
            write(stream, new byte[] {(byte) single});
        }
    }

    static boolean fits(byte[] bytes, int start, int length) {
        return bytes != null && start >= 0 && length > 0 && length <= bytes.length - start;
    }

    // Definitions.

    public static void loaderMade(ClassLoader loader) {
        Loaders.id(loader);
    }

    public static void define(
            ClassLoader loader, String name, byte[] bytes, int start, int size,
            ProtectionDomain domain) {
        if (Loaders.isPrograms(loader) && fits(bytes, start, size)) {
            Definitions.begin(loader, name, Arrays.copyOfRange(bytes, start, start + size), domain);
        }
    }

    /** Any other kind of buffer is copied to an array, and comes to the hook above. */
    public static void define(
            ClassLoader loader, String name, ByteBuffer buffer, ProtectionDomain domain) {
        if (buffer != null && buffer.isDirect()) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(buffer.position(), bytes);
            define(loader, name, bytes, domain);
        }
    }

    /** The way of proxies. */
    public static void define(ClassLoader loader, String name, byte[] bytes, ProtectionDomain domain) {
        define(loader, name, bytes, 0, bytes.length, domain);
    }

    /** The way of `Lookup.defineClass`, and of hidden classes. */
    public static void define(
            ClassLoader loader, Class<?> host, String name, byte[] bytes,
            ProtectionDomain domain, boolean initialize, int flags) {
        if ((flags & Notes.HIDDEN_CLASS) == 0) {
            define(loader, name, bytes, domain);
        }
    }

    /**
     * If the transformer runs out of stack, the JVM prints that and goes on without it. It is better
     * that the definition overflows here, as it would have done a few frames deeper.
     */
    public static void aboutToDefine() {
        Stack.requireRoom();
    }

    /** The JVM calls `addClass` once nothing more can go wrong with a definition. */
    public static void defined(ClassLoader loader, Class<?> type) {
        Definitions.succeeded(loader, type);
    }

    /** No transformer is shown a hidden class. Returns the bytes to define. */
    public static byte[] definingByLookup(
            ClassLoader loader, Class<?> host, String name, byte[] bytes,
            ProtectionDomain domain, boolean initialize, int flags) {
        boolean hidden = (flags & Notes.HIDDEN_CLASS) != 0 && Loaders.isPrograms(loader);
        return hidden ? HiddenClasses.begin(host, name, bytes, domain)
                : ModuleHooks.bytesToDefine(loader, name, bytes, 0, bytes.length, domain);
    }

    public static void definedByLookup(Class<?> type) {
        if (type.isHidden() && Loaders.isPrograms(type.getClassLoader())) {
            HiddenClasses.succeeded(type);
        }
    }

    /** An added initialiser must not change the default serialVersionUID. */
    public static boolean hadInitializer(boolean has, Class<?> type) {
        Definition definition = Definitions.of(type);
        return has && (definition == null || !definition.addedInitializer);
    }

    // Requests.

    public static boolean isOurName(String name) {
        return "jvmlab.hotspot.Hooks".equals(name);
    }

    public static Class<?> ourClass() {
        return Hooks.class;
    }

    /** Classes that are not loaders have methods of these names too. */
    public static void asked(Object receiver, String name) {
        Requests.begin(receiver instanceof ClassLoader loader ? Loaders.entry(loader) : null, name);
    }

    /** `Class.forName(Module, String)` goes past delegation. Only the launcher's call is noted. */
    public static void askedInModule(ClassLoader loader, Module module, String name) {
        Activity activity = Activity.current();
        boolean main = activity.launching && activity.innermost == null
                && module.getPackages().contains(ModuleClasses.packageOf(name));
        activity.launching = false;
        Requests.begin(main ? Loaders.entry(loader) : null, name);
        if (main) {
            Notes.queue("shortcut", module.getName());
        }
    }

    public static void askedBootstrap(String name) {
        boolean refusedAtOnce = name != null && (name.startsWith("[") || name.indexOf('/') >= 0);
        Requests.begin(refusedAtOnce ? null : Loaders.entry(null), name);
    }

    /** For any agent, the JVM makes the application loader initiate these two classes. */
    public static Class<?> foundLoaded(Class<?> found, ClassLoader loader) {
        boolean ours = found == InternalError.class || found == Setup.instrumentation.getClass();
        return ours && Loaders.id(loader) == Loaders.APP && !Agents.areGiven() ? null : found;
    }

    public static void answered(Object found) {
        Requests.end((Class<?>) found, null);
    }

    public static void refused(Object thrown) {
        Requests.end(null, (Throwable) thrown);
    }

    public static void searching(Object receiver, String name) {
        if (receiver instanceof ClassLoader loader) {
            Requests.search(loader, name);
        }
    }

    public static void moduleFound(Object module) {
        if (module != null) {
            Requests.shortcut(module);
        }
    }

    // Initialisation.

    /** A class, one of its members, or a name that the caller's loader is to be asked for. */
    public static void wanting(Object wanted) {
        Object type = wanted instanceof Member member ? member.getDeclaringClass() : wanted;
        if (!(type instanceof Class<?> known)) {
            Activity.current().wanted = new Activity.Wanted((String) type, -1);
        } else if (!known.getName().startsWith("jdk.internal.reflect.")) { // made on the way
            wanting(known.getName(), known.getClassLoader());
        }
    }

    public static void wanting(String name, ClassLoader loader) {
        Activity.current().wanted = new Activity.Wanted(name, Loaders.id(loader));
    }

    public static void initializing() {
        Activity activity = Activity.current();
        Activity.Open open = activity.open(null, null);
        try {
            Notes.add("initializer", Stack.ofInitializer(), open.depth, open.wanted);
            open.noted = true;
        } catch (VirtualMachineError exhausted) {
            // The log still tells of the initialisation.
        }
    }

    public static void initialized() {
        initializerThrew(null);
    }

    public static void initializerThrew(Object thrown) {
        Activity.Open open = Activity.current().close();
        try {
            if (open.noted) {
                Notes.add("initialized", open.depth, thrown instanceof Error,
                        Errors.describe((Throwable) thrown));
            }
        } catch (VirtualMachineError exhausted) {
            // The depth in the thread's next note shows that it ended.
        }
    }

    public static void noInitializer() {
        try {
            Activity activity = Activity.current();
            Notes.add("no_initializer", Stack.ofInitializer(), activity.depth(), activity.wanted);
        } catch (VirtualMachineError exhausted) {
            // The log still tells of the initialisation.
        }
    }

    /** HotSpot keeps a summary of what an initialiser threw, in an ExceptionInInitializerError. */
    public static void summarized(String summary) {
        try {
            Notes.add("summary", summary);
        } catch (VirtualMachineError exhausted) {
            // The log still tells which class failed.
        }
    }

    public static void errorMade(Throwable error) {
        try {
            Errors.made(error);
        } catch (VirtualMachineError exhausted) {
            // The program gets its error all the same.
        }
    }

    // Threads.

    public static void starting(Thread thread) {
        if (thread.isAlive()) {
            return;
        }
        int count = running.incrementAndGet();
        if (Ending.handlesSignal(thread)) { // the JVM's own
            return;
        }
        if (count > Setup.threadLimit) {
            Notes.add("crowded", Stack.nearIfPossible());
            Runtime.getRuntime().halt(1);
        }
        Notes.add("start", Stack.nearIfPossible(), Activity.id(thread), thread.getName());
    }

    public static void running() {
        Notes.introduce(Activity.current());
    }

    public static void joining(Thread other) {
        Activity.current().joined = Activity.id(other);
    }

    public static void ending(Thread thread) {
        running.decrementAndGet();
        try {
            if (!thread.getName().equals("Signal Dispatcher")) { // the JVM's, which ends with it
                Notes.add("end");
            }
        } catch (VirtualMachineError exhausted) {
            // The thread ends unnoted.
        }
    }

    public static void uncaught(Throwable thrown) {
        try {
            Notes.add("uncaught", Errors.describe(thrown));
        } catch (VirtualMachineError exhausted) {
            // The JDK still gets its turn to report it.
        }
    }

    /** The launcher reports a failure of the main class's initialiser from outside any method. */
    public static void printing(Throwable thrown) {
        try {
            if (Stack.near(1).isEmpty()) {
                uncaught(thrown);
            }
        } catch (VirtualMachineError exhausted) {
            // Then there are frames enough.
        }
    }

    // The run's start and end.

    /** Returns what the launcher is to run. */
    public static String launching(int mode, String given) throws IOException {
        Notes.add("launching", mode == BY_JAR);
        Activity.current().launching = mode == BY_MODULE;
        return Notebook.mainClass(given);
    }

    public static void mainClass(Class<?> type) {
        Notes.add("main", type.getName());
        wanting(type);
    }

    public static void launchFailed(Throwable thrown) {
        Notes.add("abort", Errors.describe(thrown));
    }

    public static void exiting(int status) {
        try {
            Ending.exit(status);
        } catch (VirtualMachineError exhausted) {
            // The exit code still tells the end.
        }
    }

    public static void finishing() {
        try {
            Ending.finish();
        } catch (VirtualMachineError exhausted) {
            // The exit code still tells the end.
        }
    }
}
