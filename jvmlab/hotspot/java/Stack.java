package jvmlab.hotspot;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.internal.vm.annotation.DontInline;

/**
 * The frames that a note needs, innermost first, as stacks.py reads them: the first few, the JDK's
 * method that the program called, the program's innermost frame, and the nearest in each other library.
 */
final class Stack implements Function<Stream<StackFrame>, String>, Consumer<StackFrame> {
    /** Stands for the stack of the request that is being answered. */
    static final String AS_BEFORE = "^";

    private static final int FIRST = 4, LIBRARIES = 24, DEEPEST = 1024, ROOM = 256; // in frames
    private static final Set<Option> OPTIONS =
            Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES);
    // Each fetches about as many frames at once as its walks need.
    private static final StackWalker WALKER = StackWalker.getInstance(OPTIONS, 32),
            NEAR_WALKER = StackWalker.getInstance(OPTIONS, 10);
    private static long typeField;

    private final StringBuilder text = new StringBuilder(256);
    private final List<String> libraries = new ArrayList<>();
    private final int most;
    private int skip, seen;
    private boolean inInitializer, inConstructors, done;
    private StackFrame called;

    private Stack(int skip, int most) {
        this.skip = skip;
        this.most = most;
    }

    /** Up to the program's innermost frame, without the agent's and `skip` more. */
    @DontInline
    static String near(int skip) {
        return walk(new Stack(skip, 1));
    }

    /** For a note that must be made even if there is no room to walk the stack. */
    static String nearIfPossible() {
        try {
            return near(0);
        } catch (VirtualMachineError exhausted) {
            return "";
        }
    }

    @DontInline
    static String whole(int skip) {
        return walk(new Stack(skip, LIBRARIES));
    }

    static String ofInitializer() {
        Stack stack = new Stack(0, LIBRARIES);
        stack.inInitializer = true;
        return walk(stack);
    }

    /** Without the constructors of the error that is being made. */
    static String ofError() {
        Stack stack = new Stack(0, LIBRARIES);
        stack.inConstructors = true;
        return walk(stack);
    }

    private static String walk(Stack stack) {
        requireRoom();
        try {
            return (stack.most == 1 ? NEAR_WALKER : WALKER).walk(stack);
        } catch (InternalError wrapped) { // from JDK 22, the walker makes its frames by reflection
            throw new StackOverflowError();
        }
    }

    /** Overflows here, if it would otherwise do so where that leaves traces. */
    static void requireRoom() {
        descend(ROOM);
    }

    @DontInline
    private static void descend(int frames) {
        if (frames > 0) {
            descend(frames - 1);
        }
    }

    static void warmUp() {
        WALKER.forEach(new Consumer<StackFrame>() {
            @Override
            public void accept(StackFrame frame) {
                if (Runtime.version().feature() >= 22) {
                    typeField = Fields.offset(frame.getClass(), "type");
                }
                descriptorOf(frame);
                frame.getLineNumber();
            }
        });
        for (int walks = typeField == 0 ? 1 : 8; walks > 0; walks--) {
            whole(0); // reflection compiles itself after 127 calls
        }
    }

    @Override
    public String apply(Stream<StackFrame> stack) {
        Spliterator<StackFrame> frames = stack.spliterator();
        while (!done && seen < DEEPEST && frames.tryAdvance(this)) {}
        return text.toString();
    }

    @Override
    public void accept(StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        if (seen == 0 && isSkipped(frame, type)) {
            return;
        }
        seen++;
        Definition definition = Definitions.of(type);
        boolean program = definition != null && !definition.generated && !frame.isNativeMethod();
        if ((!program && seen <= FIRST && libraries.isEmpty()) || (seen == 1 && isStub(frame))) {
            write(frame, type, definition);
        } else if (!program) {
            called = libraries.isEmpty() && !type.isHidden() ? frame : called;
        } else if (!libraries.contains(definition.library)) {
            if (called != null && libraries.isEmpty()) {
                write(called, called.getDeclaringClass(), null);
            }
            write(frame, type, definition);
            libraries.add(definition.library);
            done = libraries.size() == most;
        }
    }

    /**
     * Whether the frame says only which class it is about, and the next one who needed that: the
     * start of an initialiser, or what HotSpot puts in place of a method that cannot be selected.
     */
    @DontInline
    private boolean isStub(StackFrame frame) {
        return inInitializer || (inConstructors && frame.getLineNumber() < 0);
    }

    private boolean isSkipped(StackFrame frame, Class<?> type) {
        if (type.getClassLoader() == null && type.getName().startsWith("jvmlab.hotspot.")) {
            return true;
        }
        if (inConstructors) {
            return Throwable.class.isAssignableFrom(type) && frame.getMethodName().equals("<init>");
        }
        return skip-- > 0;
    }

    @DontInline
    private void write(StackFrame frame, Class<?> type, Definition definition) {
        String method = frame.getMethodName();
        boolean program = Loaders.isPrograms(type.getClassLoader()) || definition != null;
        String descriptor = program ? descriptorOf(frame) : "";
        int offset = frame.isNativeMethod() ? -1 : frame.getByteCodeIndex();
        Map<String, int[]> moves = definition == null ? null : definition.moves;
        int[] moved = moves == null || offset < 0 ? null : moves.get(method + descriptor);
        if (text.length() > 0) {
            text.append(Notes.ITEM);
        }
        int start = text.length();
        // Neither a class's name nor a method's can hold a semicolon.
        text.append(Loaders.id(type.getClassLoader())).append(';').append(type.getName());
        text.append(';').append(method).append(';');
        text.append(moved == null ? offset : CodeEditor.original(moved, offset)).append(';');
        if (definition != null && definition.redefined) { // the frame may be running older code
            text.append(frame.getLineNumber());
        }
        text.append(';').append(descriptor);
        for (int at; (at = text.indexOf("" + Notes.ITEM, start)) >= 0; ) { // in an obfuscated name
            text.setCharAt(at, '?');
        }
    }

    /** From JDK 22, `getDescriptor` would load the classes that it names. */
    private static String descriptorOf(StackFrame frame) {
        if (typeField == 0) {
            return frame.getDescriptor();
        }
        frame.getMethodName(); // fills in the field
        return Fields.UNSAFE.getReference(frame, typeField) instanceof String text ? text : "";
    }
}
