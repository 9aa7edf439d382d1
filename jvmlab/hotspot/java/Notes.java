package jvmlab.hotspot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import jdk.internal.access.SharedSecrets;
import jdk.internal.vm.annotation.DontInline;

/**
 * The two files that records.py reads: notes as text, and the bytes that they point to. A note is
 * written at once, so a killed JVM loses none but the inner steps of a request.
 */
final class Notes {
    static final Object LOCK = new Object();
    static final int HIDDEN_CLASS = 2;
    // What stands between notes, between the fields of one, and between items in a field.
    static final char END = '\u001e', FIELD = '\u001f', ITEM = '\u001d';
    private static final int LONGEST_QUEUE = 8192;

    private static final StringBuilder queued = new StringBuilder();
    private static RandomAccessFile notes, data;
    private static byte[] beacon;
    private static boolean writing;
    private static long count, saved, leftOut, carrierField;

    static void open() throws IOException {
        notes = new RandomAccessFile(Setup.file(".notes"), "rw");
        data = new RandomAccessFile(Setup.file(".data"), "rw");
        notes.setLength(0); // process ids are given out again
        data.setLength(0);
        // An empty class: its two names, and then no interfaces, fields, methods or attributes.
        Buffer file = new Buffer(80).u4(0xCAFEBABE).u2(0).u2(52).u2(5);
        int index = 1;
        for (String name : new String[] {"jvmlab/hotspot/Beacon", "java/lang/Object"}) {
            file.u1(1).u2(name.length()).add(name.getBytes(UTF_8), 0, name.length()).u1(7).u2(index);
            index += 2;
        }
        beacon = file.u2(0x30).u2(2).u2(4).u4(0).u4(0).toArray();
    }

    /** Whether to leave out a note that a trace can do without. Those left out are counted. */
    static boolean isFull() {
        boolean full = count >= Setup.eventLimit;
        leftOut += full ? 1 : 0;
        return full;
    }

    static long leftOut() {
        return leftOut;
    }

    static void add(String kind, Object... fields) {
        queue(kind, fields);
        try {
            flush();
        } catch (VirtualMachineError exhausted) {
            // It is written with a later note.
        }
    }

    /** The note is written with the next one that is added. */
    @DontInline
    static void queue(String kind, Object... fields) {
        Activity activity = Activity.current();
        if (!activity.muted) {
            append(kind, activity.id, introduce(activity), fields);
        }
    }

    private static void append(String kind, long thread, long carrier, Object... fields) {
        StringBuilder note = new StringBuilder(128).append(kind).append(FIELD).append(thread);
        note.append(FIELD).append(carrier == thread ? 0 : carrier);
        for (Object field : fields) {
            note.append(FIELD);
            if (field instanceof Integer number) {
                note.append(number.intValue());
            } else if (field != null) {
                note.append(field.toString().replace(END, '\ufffd').replace(FIELD, '\ufffd'));
            }
        }
        synchronized (LOCK) {
            // The clock is that of the log's `timenanos`.
            queued.append(note.append(FIELD).append(System.nanoTime()).append(END).toString());
            count++;
            if (queued.length() > LONGEST_QUEUE) {
                flush();
            }
        }
    }

    @DontInline
    static void flush() {
        synchronized (LOCK) {
            if (writing) { // on a virtual thread, a write may start a carrier, and that is noted
                return;
            }
            int length = queued.length();
            try {
                writing = true;
                notes.write(queued.toString().getBytes(UTF_8));
            } catch (IOException diskFull) {
                // The trace ends here, but the program goes on.
            } finally {
                writing = false;
            }
            queued.delete(0, length);
        }
    }

    /** Returns where the bytes start. */
    static long save(byte[] bytes, int start, int length) {
        synchronized (LOCK) {
            try {
                data.write(bytes, start, length);
            } catch (IOException diskFull) {
                // The reader passes over what the file lacks.
            }
            saved += length;
            return saved - length;
        }
    }

    /** Null if they could not be saved. */
    static byte[] saved(long start, int length) {
        byte[] bytes = new byte[length];
        synchronized (LOCK) {
            try {
                long end = data.getFilePointer();
                try {
                    data.seek(start);
                    data.readFully(bytes);
                } finally {
                    data.seek(end);
                }
            } catch (IOException diskFull) {
                return null;
            }
        }
        return bytes;
    }

    /**
     * The log knows a thread by its native id, and Java by another. A hidden class that is defined
     * once on each thread joins the two. Returns the id of the thread that carries this one.
     */
    static long introduce(Activity activity) {
        Thread thread = Thread.currentThread();
        Activity carrier = activity;
        if (thread.getClass().getName().equals("java.lang.VirtualThread")) {
            if (carrierField == 0) {
                carrierField = Fields.offset(thread.getClass(), "carrierThread");
            }
            carrier = Activity.of((Thread) Fields.UNSAFE.getReference(thread, carrierField));
        }
        if (!carrier.introduced) {
            synchronized (LOCK) {
                carrier.introduced = true;
                SharedSecrets.getJavaLangAccess().defineClass(
                        null, Notes.class, "jvmlab/hotspot/Beacon", beacon, null, false,
                        HIDDEN_CLASS, null);
                append("thread", carrier.id, carrier.id, carrier.get().getName());
            }
        }
        if (!activity.introduced) {
            activity.introduced = true;
            append("virtual", activity.id, carrier.id, thread.getName());
        }
        return carrier.id;
    }
}
