package jvmlab.hotspot;

import java.io.File;
import java.lang.module.ModuleReference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.loader.BuiltinClassLoader;
import jdk.internal.loader.ClassLoaders;
import jdk.internal.loader.URLClassPath;
import jdk.internal.misc.VM;

/** Numbers the loaders as the Trace does, without keeping any alive. */
final class Loaders {
    static final int APP = 2;

    /** In a heap dump, these tell which object is which of the trace's loaders. */
    static final class Entry extends WeakReference<ClassLoader> {
        final int id = count++;
        final Map<String, Definition> begun = new ConcurrentHashMap<>(2);
        final Map<String, Definition> defined = new ConcurrentHashMap<>(2);
        final Map<String, int[]> requests = new HashMap<>();
        final Set<String> described = new HashSet<>();
        final Map<String, WeakReference<Module>> modules = new ConcurrentHashMap<>(2); // by package
        Entry sameHash;
        int pathLength;
        volatile Boolean seesHooks;

        Entry(ClassLoader loader) {
            super(loader);
        }
    }

    private static final long URL_PATH = Fields.offset(URLClassLoader.class, "ucp"),
            BUILT_IN_PATH = Fields.offset(BuiltinClassLoader.class, "ucp"),
            URLS = Fields.offset(URLClassPath.class, "path");
    private static final ClassLoader platform = ClassLoaders.platformClassLoader(),
            app = ClassLoaders.appClassLoader();
    private static int count;
    private static final Entry[] BUILT_IN = {new Entry(null), new Entry(platform), new Entry(app)};
    private static final Map<Integer, Entry> byHash = new ConcurrentHashMap<>();
    private static int sweepAt = 256;
    private static long moduleReference;

    /** The JVM put our jar on two class paths, where the program would find its manifest. */
    static void hideOurJar() {
        for (Object loader : List.of(app, Fields.get(platform, BuiltinClassLoader.class, "parent"))) {
            Object path = Fields.UNSAFE.getReference(loader, BUILT_IN_PATH);
            if (path != null) {
                removeOurJar(Fields.UNSAFE.getReference(path, URLS));
                removeOurJar(Fields.get(path, URLClassPath.class, "unopenedUrls"));
            }
        }
    }

    private static void removeOurJar(Object urls) {
        for (Iterator<?> each = ((Iterable<?>) urls).iterator(); each.hasNext(); ) {
            if (((URL) each.next()).getFile().endsWith("/jvmlab-agent.jar")) {
                each.remove();
            }
        }
    }

    static void start() {
        notePath(app, BUILT_IN[APP]);
        Notes.add("boot_path", VM.getSavedProperty("jdk.boot.class.path.append"),
                new File("").getAbsolutePath());
    }

    static int id(ClassLoader loader) {
        Entry entry = entry(loader);
        return entry == null ? 0 : entry.id;
    }

    /** Null for those that the JDK makes to speed up reflection. */
    static Entry entry(ClassLoader loader) {
        if (loader == null || loader == platform || loader == app) {
            return BUILT_IN[loader == null ? 0 : loader == app ? APP : 1];
        }
        if (!isPrograms(loader)) {
            return null;
        }
        Entry entry = known(loader);
        return entry != null ? entry : add(loader);
    }

    private static Entry known(ClassLoader loader) {
        Entry entry = byHash.get(System.identityHashCode(loader));
        while (entry != null && !entry.refersTo(loader)) {
            entry = entry.sameHash;
        }
        return entry;
    }

    private static Entry add(ClassLoader loader) {
        synchronized (Notes.LOCK) {
            Entry entry = known(loader);
            if (entry == null) {
                int hash = System.identityHashCode(loader);
                int parent = id((ClassLoader) Fields.get(loader, ClassLoader.class, "parent"));
                entry = new Entry(loader);
                Notes.add("loader", entry.id, parent, loader.getClass().getName(),
                        Fields.get(loader, ClassLoader.class, "name"), Integer.toHexString(hash));
                entry.sameHash = byHash.get(hash);
                byHash.put(hash, entry);
                if (byHash.size() > sweepAt) {
                    forgetCollected();
                }
            }
            return entry;
        }
    }

    /** A program that makes loaders without end must not run out of heap because of us. */
    private static void forgetCollected() {
        for (Map.Entry<Integer, Entry> each : byHash.entrySet()) {
            if (each.getValue().refersTo(null) && each.getValue().sameHash == null) {
                noteRepeats(byHash.remove(each.getKey()));
            }
        }
        sweepAt = byHash.size() + Math.max(256, byHash.size() / 8);
    }

    /** Whether it can define the program's classes. With -Xbootclasspath/a, bootstrap can too. */
    static boolean isPrograms(ClassLoader loader) {
        if (loader == null || loader == platform) {
            return false;
        }
        String type = loader.getClass().getName();
        return !type.startsWith("jdk.internal.reflect.") && !type.startsWith("sun.reflect.");
    }

    /** Whether a transformer is being shown one of the agent's own classes. */
    static boolean isOurs(ClassLoader loader, String name) {
        return loader == null && name != null && name.startsWith("jvmlab/hotspot/");
    }

    /** Some of the JDK's modules, such as jdk.compiler, belong to the application loader. */
    static boolean isJdk(Module module) {
        return module.getLayer() == ModuleLayer.boot()
                && (module.getClassLoader() != app || module.getName().startsWith("jdk."));
    }

    /**
     * Asks for Hooks now, while the loader is defining a class. Left to an initialiser, the request
     * would take the loader's lock at a moment when the program does not.
     */
    static boolean seesHooks(ClassLoader loader) {
        Entry entry = entry(loader);
        if (entry.seesHooks == null) {
            Activity activity = Activity.current();
            Activity.Wanted wanted = activity.wanted;
            try {
                entry.seesHooks = Class.forName(Hooks.class.getName(), false, loader) == Hooks.class;
            } catch (ClassNotFoundException | LinkageError hidden) {
                entry.seesHooks = false;
            }
            activity.wanted = wanted;
        }
        return entry.seesHooks;
    }

    static String nameOf(Object loadedModule) {
        if (moduleReference == 0) {
            moduleReference = Fields.offset(loadedModule.getClass(), "mref");
        }
        Object reference = Fields.UNSAFE.getReference(loadedModule, moduleReference);
        return ((ModuleReference) reference).descriptor().name();
    }

    /** Its `toString` would call the program's handler, and could show a password. */
    static String spelt(URL url) {
        if (url == null) {
            return "";
        }
        String authority = url.getAuthority() == null ? "" : url.getAuthority();
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        return url.getProtocol() + (host.isEmpty() ? ":" : "://" + host) + url.getFile();
    }

    static void notePath(ClassLoader loader, Entry entry) {
        long field = loader == app ? BUILT_IN_PATH : loader instanceof URLClassLoader ? URL_PATH : 0;
        Object path = field == 0 ? null : Fields.UNSAFE.getReference(loader, field);
        List<?> urls = path == null ? null : (List<?>) Fields.UNSAFE.getReference(path, URLS);
        if (urls != null && urls.size() != entry.pathLength) {
            entry.pathLength = urls.size();
            List<Object> fields = new ArrayList<>(List.of(entry.id));
            for (Object each : urls.toArray()) {
                fields.add(spelt((URL) each));
            }
            Notes.queue("path", fields.toArray());
        }
    }

    /** Notes what is left to say of each loader when the JVM ends. */
    static void census() {
        List<Entry> entries = new ArrayList<>(List.of(BUILT_IN));
        for (Entry first : byHash.values()) {
            for (Entry entry = first; entry != null; entry = entry.sameHash) {
                entries.add(entry);
            }
        }
        for (Entry entry : entries) {
            noteRepeats(entry);
            ClassLoader loader = entry.get();
            if (isPrograms(loader)) {
                notePath(loader, entry);
                if (!Setup.rewrite) {
                    noteInitiated(loader, entry);
                }
            }
        }
    }

    private static void noteRepeats(Entry entry) {
        Map<String, int[]> requests;
        synchronized (entry) {
            requests = new HashMap<>(entry.requests);
        }
        for (Map.Entry<String, int[]> each : requests.entrySet()) {
            if (each.getValue()[0] > Requests.REPEATS) {
                Notes.queue("repeats", entry.id, each.getKey(), each.getValue()[0] - Requests.REPEATS);
            }
        }
    }

    /** The classes that it initiated and another defined. Otherwise the requests tell that. */
    private static void noteInitiated(ClassLoader loader, Entry entry) {
        List<Object> fields = new ArrayList<>(List.of(entry.id));
        for (Class<?> type : Setup.instrumentation.getInitiatedClasses(loader)) {
            if (!type.isArray() && type.getClassLoader() != loader) {
                fields.add(Definitions.describe(type));
                fields.add(type.getName());
            }
        }
        Notes.queue("initiated", fields.toArray());
    }
}
