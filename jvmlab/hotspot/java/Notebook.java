package jvmlab.hotspot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * What a notebook needs of a JVM: to wait on standby for its program, and to say when the program
 * wants input. Each is turned on by a file in the run's folder, which notebook.py makes.
 */
final class Notebook {
    static final boolean ASKS = new File(Setup.folder, "asks").exists();
    private static final boolean WAITS = new File(Setup.folder, "waits").exists();
    private static final long FD = Fields.offset(FileInputStream.class, "fd");
    private static boolean waiting;

    /** Those that Windows's code page cannot spell, such as the notebook's folder, come in a file. */
    private static void setProperties() throws IOException {
        File file = new File(Setup.folder, "properties");
        if (!file.exists()) {
            return;
        }
        try (FileInputStream in = new FileInputStream(file)) {
            String[] words = new String(in.readAllBytes(), UTF_8).split("\0", -1);
            for (int at = 0; at + 1 < words.length; at += 2) {
                System.setProperty(words[at], words[at + 1]);
            }
        }
    }

    /**
     * The main class that the launcher is to load. On standby, the input begins with its name and
     * a zero. Nothing has been read from the class path yet, and no frame stays below `main`.
     */
    static String mainClass(String given) throws IOException {
        setProperties();
        if (!WAITS) {
            return given;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        waiting = true;
        for (int next = Pipes.IN.read(); next != 0; next = Pipes.IN.read()) {
            if (next < 0) { // the kernel is gone
                Runtime.getRuntime().halt(1);
            }
            bytes.write(next);
        }
        waiting = false;
        String name = bytes.toString(UTF_8);
        String arguments = System.getProperty("sun.java.command").substring(given.length());
        System.setProperty("sun.java.command", name + arguments);
        return name;
    }

    /** The request goes down both pipes, so it arrives after all that the program has printed. */
    static void reading(FileInputStream stream) throws IOException {
        boolean standard = Fields.UNSAFE.getReference(stream, FD) == FileDescriptor.in;
        if (!standard || waiting || !FileDescriptor.in.valid() || Pipes.IN.available() > 0) {
            return;
        }
        Activity activity = Activity.current();
        try {
            activity.muted = true;
            for (FileOutputStream pipe : Pipes.OUTPUT) {
                if (pipe.getFD().valid()) {
                    pipe.write(Pipes.REQUEST);
                }
            }
        } finally {
            activity.muted = false;
        }
    }

    private static final class Pipes {
        static final FileInputStream IN = new FileInputStream(FileDescriptor.in);
        static final FileOutputStream[] OUTPUT = {
            new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err)
        };
        static final byte[] REQUEST = ("\0" + Setup.folder.getName()).getBytes(UTF_8);
    }
}
