import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Keeps javac warm, and compiles what arrives on standard input.
 *
 * <p>A message is a count of fields, then each field as a length and its bytes. While it compiles,
 * the server sends an empty message every second, so that slow can be told from stuck.
 *
 * <p>Its arguments are the seconds of idleness after which it ends, and a folder to delete if its
 * input closes, which means that the kernel has died. With none, it only warms up and ends: that
 * is the run from which the class-data archive is made.
 */
public final class Server implements Runnable, Callable<Request> {
    private static final int WARM_UP_ROUNDS = 90;
    private static final long PAUSE_MILLIS = 150;
    // The kernel now runs the cell, and on a small machine a head start beside it would slow that.
    private static final long RUN_MILLIS = 25;
    private static final long STACK_BYTES = 256L << 20; // javac recurses along a class's supertypes

    private final BlockingQueue<List<byte[]>> requests = new LinkedBlockingQueue<>();
    private final DataOutputStream out = new DataOutputStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16));
    private final long idleSeconds;
    private volatile boolean compiling;
    private boolean waited; // for the last request, so the next is unlikely to follow at once
    private int rounds;
    private long settledHeap = Runtime.getRuntime().totalMemory();
    private byte[] filler; // a field, so that making it cannot be optimised away

    private Server(long idleSeconds) {
        this.idleSeconds = idleSeconds;
    }

    public static void main(String[] args) throws IOException {
        if (args.length == 0) {
            for (int round = 0; round < WarmUp.SAMPLES; round++) {
                WarmUp.compile(round, new LinkedBlockingQueue<>());
            }
            return;
        }
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Server server = new Server(Long.parseLong(args[0]));
        new Thread(null, server, "compiler", STACK_BYTES).start();
        new Thread("heartbeat") {
            @Override
            public void run() {
                server.beat();
            }
        }.start();
        try {
            server.listen();
        } catch (IOException closed) {
            delete(new File(args[1]));
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void listen() throws IOException {
        DataInputStream in = new DataInputStream(
                new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16));
        while (true) {
            List<byte[]> fields = new ArrayList<>();
            for (int count = in.readInt(); count > 0; count--) {
                byte[] field = new byte[in.readInt()];
                in.readFully(field);
                fields.add(field);
            }
            compiling = true;
            requests.add(fields);
        }
    }

    @Override
    public void run() {
        try {
            while (true) {
                List<byte[]> answer = HeadStart.answer(this, requests, null);
                compiling = false;
                send(answer);
                if (waited) {
                    Thread.sleep(RUN_MILLIS);
                }
                collectYoung();
            }
        } catch (Throwable failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    /** The next request. The wait goes to warming up and tidying, and a long one ends the server. */
    @Override
    public Request call() throws IOException, InterruptedException {
        List<byte[]> request = requests.poll(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        waited = request == null;
        while (request == null && rounds < WARM_UP_ROUNDS) {
            WarmUp.compile(rounds++, requests);
            collectYoung();
            request = requests.poll();
        }
        if (request == null) {
            request = requests.poll(2, TimeUnit.SECONDS);
        }
        if (request == null) {
            giveBackMemory();
            request = requests.poll(idleSeconds, TimeUnit.SECONDS);
        }
        if (request == null) {
            Runtime.getRuntime().halt(0);
        }
        return new Request(request);
    }

    /** Only after a large compile: from JDK 21, a full collection slows the compile that follows. */
    private void giveBackMemory() {
        if (Runtime.getRuntime().totalMemory() > settledHeap) {
            System.gc();
            settledHeap = Runtime.getRuntime().totalMemory();
        }
    }

    /**
     * Provokes a young collection now, when it has nothing to copy and takes no time. In the middle
     * of the next compile it would take as long as the compile does.
     */
    private void collectYoung() {
        WeakReference<Object> witness = new WeakReference<>(new Object());
        for (int blocks = 0; blocks < 256 && witness.get() != null && requests.isEmpty(); blocks++) {
            filler = new byte[1 << 16];
        }
    }

    private void beat() {
        try {
            while (true) {
                Thread.sleep(1000);
                if (compiling) {
                    send(List.of());
                }
            }
        } catch (InterruptedException stopped) {
            // Nobody interrupts this thread, and the server can do without it.
        }
    }

    private synchronized void send(List<byte[]> fields) {
        try {
            out.writeInt(fields.size());
            for (byte[] field : fields) {
                out.writeInt(field.length);
                out.write(field);
            }
            out.flush();
        } catch (IOException closed) {
            // The kernel has died. The main thread sees that too, and tidies up.
        }
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            for (File child : children) {
                delete(child);
            }
        }
        file.delete();
    }
}
