package jvmlab.hotspot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;

/**
 * Where the parts of a class file lie (JVMS 4.1), and the constants that are added to it. A
 * malformed file ends in a RuntimeException.
 */
final class ClassBytes {
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, PAIR = 12;
    // The size of each kind of constant, by its tag.
    private static final byte[] SIZES =
            {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};

    final byte[] bytes;
    final int poolEnd;
    /** Where each method starts, and then where the last one ends. */
    final int[] methods;
    final Buffer newConstants = new Buffer(256);
    int constantCount;
    private final int[] constants;
    private int hooks;

    ClassBytes(byte[] bytes) {
        this.bytes = bytes;
        constants = new int[constantCount = u2(8)];
        int at = 10;
        for (int index = 1; index < constants.length; index++) {
            int tag = bytes[constants[index] = at];
            require(SIZES[tag] != 0);
            at += tag == UTF8 ? 3 + u2(at + 1) : SIZES[tag];
            if (tag == LONG || tag == DOUBLE) {
                index++;
            }
        }
        poolEnd = at;
        at += 8 + 2 * u2(at + 6);
        int fieldCount = u2(at);
        for (at += 2; fieldCount > 0; fieldCount--) {
            at = afterAttributes(at + 6);
        }
        methods = new int[u2(at) + 1];
        methods[0] = at + 2;
        for (int index = 1; index < methods.length; index++) {
            methods[index] = afterAttributes(methods[index - 1] + 6);
        }
        require(afterAttributes(methods[methods.length - 1]) == bytes.length);
    }

    static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException("malformed");
        }
    }

    int u1(int at) {
        return bytes[at] & 0xFF;
    }

    int u2(int at) {
        return (bytes[at] & 0xFF) << 8 | bytes[at + 1] & 0xFF;
    }

    int u4(int at) {
        return u2(at) << 16 | u2(at + 2);
    }

    int afterAttribute(int at) {
        int end = at + 6 + u4(at + 2);
        require(end > at && end <= bytes.length);
        return end;
    }

    private int afterAttributes(int countAt) {
        int at = countAt + 2;
        for (int count = u2(countAt); count > 0; count--) {
            at = afterAttribute(at);
        }
        return at;
    }

    /** Where the method's Code attribute starts, or 0. */
    int codeOf(int method) {
        int at = method + 8;
        for (int count = u2(method + 6); count > 0; count--, at = afterAttribute(at)) {
            if (spells(u2(at), "Code")) {
                return at;
            }
        }
        return 0;
    }

    /** Quicker than `text`, for a word in ASCII. */
    boolean spells(int index, String word) {
        int at = constants[index];
        return u2(at + 1) == word.length() && ascii(index).equals(word);
    }

    /** The constant's bytes, one to a character. */
    String ascii(int index) {
        require(bytes[constants[index]] == UTF8);
        return new String(bytes, constants[index] + 3, u2(constants[index] + 1), ISO_8859_1);
    }

    String name() {
        int at = constants[u2(constants[u2(poolEnd + 2)] + 1)] + 1;
        try {
            return DataInputStream.readUTF(
                    new DataInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at)));
        } catch (IOException malformed) {
            throw new IllegalArgumentException(malformed);
        }
    }

    /** Whether a reference to a method has this name. */
    boolean refersTo(int reference, String name) {
        return spells(u2(constants[u2(constants[reference] + 3)] + 1), name);
    }

    int addText(String ascii) {
        byte[] text = ascii.getBytes(ISO_8859_1);
        newConstants.u1(UTF8).u2(text.length).add(text, 0, text.length);
        return constantCount++;
    }

    int addClass(String name) {
        int text = addText(name);
        newConstants.u1(CLASS).u2(text);
        return constantCount++;
    }

    /** A reference to a method of Hooks, such as `ending()V`, or of a class that is named before a dot. */
    int addHook(String hook) {
        if (hooks == 0) {
            hooks = addClass("jvmlab/hotspot/Hooks");
        }
        int dot = hook.indexOf('.'), split = hook.indexOf('(');
        int owner = dot < 0 ? hooks : addClass("jvmlab/hotspot/" + hook.substring(0, dot));
        int name = addText(hook.substring(dot + 1, split)), descriptor = addText(hook.substring(split));
        newConstants.u1(PAIR).u2(name).u2(descriptor).u1(METHOD).u2(owner).u2(constantCount++);
        return constantCount++;
    }
}
