import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javax.tools.JavaFileObject;

/**
 * An attempt that is begun before its request arrives.
 *
 * <p>Two thirds of a small compile go to reading String, System and their like, which never change.
 * So javac is started on an empty source, made to read the classes of java.base that earlier
 * compiles needed, and held just before it parses. Then the request's sources take the place of the
 * empty one. It serves one request, and sees no class path until that comes.
 */
final class HeadStart implements TaskListener, Consumer<JavacTask> {
    private final Callable<Request> arrival;
    private final Queue<?> requests;
    private final Attempt attempt;
    private JavacTask task;
    private Request request;
    private boolean suits;

    private HeadStart(Callable<Request> arrival, Queue<?> requests, Queue<?> waiting) {
        this.arrival = arrival;
        this.requests = requests;
        attempt = new Attempt("", true, waiting);
    }

    /** Reads ahead while `requests` is empty. See Compilation for the answer, and for `waiting`. */
    static List<byte[]> answer(Callable<Request> arrival, Queue<?> requests, Queue<?> waiting)
            throws IOException {
        HeadStart start = new HeadStart(arrival, requests, waiting);
        start.attempt.files.see(Request.NOTHING);
        start.attempt.run(List.of(), List.of(new Source(0, "Empty.java", "", null)), start);
        return new Compilation(start.request, start.suits ? start.attempt : null, waiting).answer();
    }

    @Override
    public void accept(JavacTask task) {
        this.task = task;
        task.addTaskListener(this);
    }

    @Override
    public void started(TaskEvent event) {
        if (event.getKind() != TaskEvent.Kind.COMPILATION) {
            return;
        }
        Set<JavaFileObject> sources = readAhead();
        try {
            request = arrival.call();
            suits = sources != null && request.options.isEmpty()
                    && request.sources.keySet().equals(Set.of(""))
                    && (request.modules.isEmpty() || turnsToModules());
            if (suits) {
                attempt.files.see(request);
                sources.clear();
                sources.addAll(request.sources.get(""));
            }
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void finished(TaskEvent event) {
        if (suits && event.getKind() == TaskEvent.Kind.ANALYZE) {
            suits = !NameOrder.matters(task, event);
        }
    }

    private boolean turnsToModules() {
        try {
            new Internals(task).compileSeveralModules();
            return true;
        } catch (ReflectiveOperationException | RuntimeException changed) {
            return false;
        }
    }

    /** The sources that javac is about to parse, or null if this javac cannot be made to wait. */
    private Set<JavaFileObject> readAhead() {
        try {
            Internals internals = new Internals(task);
            for (String name : JdkModule.BASE.classesRead()) {
                if (!requests.isEmpty()) {
                    break;
                }
                internals.readFromBase(name);
            }
            return internals.sources();
        } catch (ReflectiveOperationException changed) {
            return null;
        }
    }
}
