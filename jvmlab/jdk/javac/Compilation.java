import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * The answer to a request: "ok" or "failed", what javac printed, then a name, the number of its
 * source and the bytes for each class.
 *
 * <p>`early` is the attempt that had a head start, or null. A warm-up passes the queue of real
 * requests as `waiting`, and is abandoned when one arrives.
 */
record Compilation(Request request, Attempt early, Queue<?> waiting) {
    List<byte[]> answer() throws IOException {
        boolean ok = true;
        StringBuilder log = new StringBuilder();
        List<byte[]> answer = new ArrayList<>();
        for (String module : request.sources.keySet()) {
            Attempt attempt = compile(module);
            ok &= attempt.ok;
            log.append(attempt.printed);
            answer.addAll(attempt.files.written);
        }
        answer.add(0, (ok ? "ok" : "failed").getBytes(UTF_8));
        answer.add(1, log.toString().getBytes(UTF_8));
        return answer;
    }

    /**
     * Setting up every module is much of a small compile, and few programs need more than java.base.
     * Those that do fail at first, and get their messages from the second attempt.
     */
    private Attempt compile(String module) throws IOException {
        if (module.isEmpty() && !request.options.contains("--release")) {
            Attempt first = early != null ? early : attempt(module, true);
            if (first.ok && !first.printed.toString().contains("not found")) {
                return first;
            }
        }
        return attempt(module, false);
    }

    private Attempt attempt(String module, boolean baseOnly) throws IOException {
        List<String> options = new ArrayList<>(request.options);
        options.addAll(NameOrder.AFRESH);
        if (!module.isEmpty()) {
            // A class in a package of the JDK's compiles only as part of that package's module.
            // javac wants a folder, but it is CellFiles that says which sources lie in the patch.
            Path noClasses = Path.of(System.getProperty("java.home"), "bin");
            options.addAll(List.of("--patch-module", module + "=" + noClasses));
            options.addAll(List.of("--add-reads", module + "=ALL-UNNAMED"));
        }
        Attempt attempt = new Attempt(module, baseOnly, waiting);
        attempt.files.see(request);
        return attempt.run(options, request.sources.get(module), null);
    }
}
