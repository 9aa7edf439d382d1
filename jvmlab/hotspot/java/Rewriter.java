package jvmlab.hotspot;

import java.util.HashMap;
import java.util.Map;

/** Applies HookTable to a class file. Constants are only added, so all keep their numbers. */
final class Rewriter {
    private static final int PUBLIC = 0x0001, STATIC = 0x0008, ABSTRACT = 0x0400, SYNTHETIC = 0x1000;

    private final ClassBytes file;
    private final Buffer methods;
    private final Map<String, int[]> moves = new HashMap<>();
    private int methodCount;

    private Rewriter(byte[] bytes) {
        file = new ClassBytes(bytes);
        methodCount = file.methods.length - 1;
        methods = new Buffer(file.methods[methodCount] - file.methods[0] + 256);
    }

    static byte[] ofJdk(byte[] bytes) {
        Rewriter rewriter = new Rewriter(bytes);
        rewriter.editMethods(rewriter.file.name(), false);
        return rewriter.result();
    }

    static byte[] ofProgram(byte[] bytes, Definition definition) {
        Rewriter rewriter = new Rewriter(bytes);
        boolean has = rewriter.editMethods(null, true);
        // A redefinition may neither add nor remove a method, so it is changed as before.
        boolean add = definition.redefined ? definition.addedInitializer : !has;
        if (add && has) {
            rewriter.addAnyMethod();
        } else if (add) {
            rewriter.addInitializer();
        }
        byte[] result = rewriter.result();
        definition.addedInitializer = add;
        definition.moves = rewriter.moves.isEmpty() ? null : rewriter.moves;
        return result;
    }

    /** Returns whether there is a static initialiser among them. */
    private boolean editMethods(String jdkClass, boolean program) {
        boolean hasInitializer = false;
        for (int index = 0; index < methodCount; index++) {
            int start = file.methods[index], end = file.methods[index + 1];
            int name = file.u2(start + 2);
            boolean initializer = file.spells(name, "<clinit>");
            hasInitializer |= initializer;
            HookTable.Edit edit = null;
            String key = null;
            if (!program || initializer
                    || file.spells(name, "loadClass") || file.spells(name, "findClass")) {
                key = file.ascii(name) + file.ascii(file.u2(start + 4));
                edit = HookTable.editOf(jdkClass, key, (file.u2(start) & STATIC) != 0);
            }
            int code = edit == null ? 0 : file.codeOf(start);
            if (code == 0) {
                methods.add(file.bytes, start, end);
                continue;
            }
            CodeEditor editor = new CodeEditor(file, code, edit);
            methods.add(file.bytes, start, code).attribute(file.u2(code), editor.edited());
            methods.add(file.bytes, file.afterAttribute(code), end);
            moves.put(key, editor.moves());
        }
        return hasInitializer;
    }

    private void addInitializer() {
        Buffer code = new Buffer(16).u2(0).u2(0).u4(4);
        code.u1(CodeEditor.INVOKESTATIC).u2(file.addHook("noInitializer()V")).u1(CodeEditor.RETURN);
        methods.u2(STATIC | SYNTHETIC).u2(file.addText("<clinit>")).u2(file.addText("()V"));
        methods.u2(1).attribute(file.addText("Code"), code.u2(0).u2(0));
        methodCount++;
    }

    /** The JVM must refuse a redefinition that adds an initialiser, although the class has ours. */
    private void addAnyMethod() {
        methods.u2(PUBLIC | ABSTRACT).u2(file.addText("jvmlab$added")).u2(file.addText("()V")).u2(0);
        methodCount++;
    }

    /** Null if nothing has changed. */
    private byte[] result() {
        if (file.newConstants.size == 0) {
            return null;
        }
        byte[] old = file.bytes;
        int first = file.methods[0], end = file.methods[file.methods.length - 1];
        Buffer out = new Buffer(old.length - (end - first) + methods.size + file.newConstants.size);
        out.add(old, 0, 8).u2(file.constantCount).add(old, 10, file.poolEnd).add(file.newConstants);
        out.add(old, file.poolEnd, first - 2).u2(methodCount).add(methods);
        return out.add(old, end, old.length).bytes;
    }
}
