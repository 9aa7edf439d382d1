package jvmlab.hotspot;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What one thread is doing. It is no ThreadLocal, since servers inspect and clear those. */
final class Activity extends WeakReference<Thread> {
    /** A call of a loader, or an initialiser, that has not returned yet. */
    static final class Open {
        Open outer;
        int depth;
        Loaders.Entry loader; // null for an initialiser
        String name;
        Wanted wanted;
        boolean noted;
        int overloads; // the further calls that this one request has made to the same loader
    }

    /** The class that the JDK is about to initialise for its caller, and a loader that knows it. */
    static final class Wanted {
        final String name;
        final int loader; // -1 for the caller's

        Wanted(String name, int loader) {
            this.name = name;
            this.loader = loader;
        }

        @Override
        public String toString() {
            return loader + ";" + name;
        }
    }

    static final Map<Long, Activity> ALL = new ConcurrentHashMap<>();
    private static final long TID = Fields.offset(Thread.class, "tid");
    private static volatile int sweepAt = 1024;

    final long id;
    Open innermost;
    Wanted wanted = new Wanted("", -1);
    byte[] lambdaBytes;
    HiddenClasses.Pending hidden;
    Agents.Rewritten rewritten;
    Agents.Call redefining;
    byte[] prepared; // see ModuleClasses
    long joined; // the thread that it last waited for
    boolean introduced;
    boolean launching; // it is about to load the main class
    boolean muted; // it works for the agent

    private Activity(Thread thread) {
        super(thread);
        id = id(thread);
    }

    static long id(Thread thread) {
        return Fields.UNSAFE.getLong(thread, TID);
    }

    static Activity current() {
        return of(Thread.currentThread());
    }

    static Activity of(Thread thread) {
        Activity activity = ALL.get(id(thread));
        if (activity == null) {
            if (ALL.size() > sweepAt) {
                sweep();
            }
            activity = new Activity(thread);
            ALL.put(activity.id, activity);
        }
        return activity;
    }

    private static void sweep() {
        for (Activity each : ALL.values()) {
            if (each.refersTo(null)) {
                ALL.remove(each.id);
            }
        }
        sweepAt = 2 * ALL.size() + 1024;
    }

    int depth() {
        return innermost == null ? 0 : innermost.depth + 1;
    }

    Open open(Loaders.Entry loader, String name) {
        Open open = new Open();
        open.outer = innermost;
        open.depth = depth();
        open.loader = loader;
        open.name = name;
        open.wanted = wanted;
        return innermost = open;
    }

    Open close() {
        Open open = innermost;
        innermost = open.outer;
        wanted = open.wanted;
        return open;
    }

    /** The request for this name, to any loader, that the thread is working on. */
    Open request(String name) {
        Open open = innermost;
        return open != null && open.loader != null && open.name.equals(name) ? open : null;
    }
}
