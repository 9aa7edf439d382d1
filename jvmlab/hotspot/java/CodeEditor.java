package jvmlab.hotspot;

import java.util.Arrays;

/**
 * Adds calls to one method: at its start, before its returns, and in a handler that catches all.
 * Every addition is a multiple of four bytes long, so the padding of switches stays right.
 */
final class CodeEditor {
    static final int NOP = 0, ILOAD = 21, ALOAD = 25, ALOAD_0 = 42, ISTORE = 54, ASTORE = 58,
            DUP = 89, IINC = 132, IFEQ = 153, JSR = 168, TABLESWITCH = 170, LOOKUPSWITCH = 171, ARETURN = 176,
            RETURN = 177, INVOKESTATIC = 184, INVOKEINTERFACE = 185, ATHROW = 191, WIDE = 196,
            IFNULL = 198, IFNONNULL = 199, GOTO_W = 200, JSR_W = 201;
    // The length of each instruction, by its opcode; 0 where it varies.
    private static final String LENGTHS = "11111111111111112323322222111111111111111111111111"
            + "11112222211111111111111111111111111111111111111111"
            + "11111111111111111111111111111111311111111111111111"
            + "11133333333333333332001111113333333553231133110433" + "55";
    // Kinds of stack map frame, and of the types in one (JVMS 4.7.4).
    private static final int ONE_ITEM = 64, RESERVED = 128, ONE_ITEM_EXTENDED = 247,
            SAME_EXTENDED = 251, FULL = 255, OBJECT = 7, UNINITIALIZED = 8;
    private static final int FIRST_WITH_FRAMES = 50, INSERTED = 4;

    private final ClassBytes file;
    private final HookTable.Edit edit;
    private final int attribute, start, length;
    private final Buffer code;
    private int[] insertions = new int[4]; // the instructions before which a call goes
    private int insertionCount, prologue, afterOwnName, handler;

    CodeEditor(ClassBytes file, int attribute, HookTable.Edit edit) {
        this.file = file;
        this.attribute = attribute;
        this.edit = edit;
        start = attribute + 14;
        length = file.u4(attribute + 10);
        ClassBytes.require(length > 0 && length <= 0xFFFF);
        code = new Buffer(length + 64);
    }

    /** The contents of the new Code attribute. */
    Buffer edited() {
        writePrologue();
        findInsertions();
        writeBody();
        if (edit.thrown != null) {
            handler = code.size;
            call(code.u1(DUP), edit.thrown).u1(ATHROW);
        }
        ClassBytes.require(code.size <= 0xFFFF);
        int stack = Math.max(file.u2(attribute + 6) + 2, edit.slots.length);
        Buffer out = new Buffer(code.size + 256);
        out.u2(stack).u2(file.u2(attribute + 8)).u4(code.size).add(code);
        writeAttributes(out, writeHandlers(out));
        return out;
    }

    /** The length of the prologue, and then the old offsets before which a call was put. */
    int[] moves() {
        int[] moves = new int[1 + insertionCount];
        moves[0] = prologue;
        System.arraycopy(insertions, 0, moves, 1, insertionCount);
        return moves;
    }

    /** The offset in the old code of what lies at `offset` in the new. */
    static int original(int[] moves, int offset) {
        offset = Math.max(0, offset - moves[0]);
        for (int index = 1; index < moves.length && moves[index] < offset; index++) {
            offset = Math.max(moves[index], offset - INSERTED);
        }
        return offset;
    }

    /** A jump to a return goes to the call before it. */
    private int moved(int offset) {
        ClassBytes.require(offset >= 0 && offset <= length);
        int before = Arrays.binarySearch(insertions, 0, insertionCount, offset);
        return prologue + offset + INSERTED * (before < 0 ? -before - 1 : before);
    }

    private Buffer call(Buffer out, String hook) {
        return out.u1(INVOKESTATIC).u2(file.addHook(hook));
    }

    private void writePrologue() {
        if (edit.answersOwnName) {
            call(code.u1(ALOAD).u1(1), "isOurName(Ljava/lang/String;)Z").u1(IFEQ).u2(7);
            afterOwnName = call(code, "ourClass()Ljava/lang/Class;").u1(ARETURN).size;
        }
        for (HookTable.Edit each = edit; each != null && each.before != null; each = each.then) {
            int at = each.before.indexOf('(') + 1;
            for (int slot : each.slots) {
                char type = each.before.charAt(at);
                code.u1(type == 'I' || type == 'Z' ? ILOAD : ALOAD).u1(slot);
                at += type == '[' ? 1 : 0;
                at = each.before.charAt(at) == 'L' ? each.before.indexOf(';', at) + 1 : at + 1;
            }
            call(code, each.before);
            if (each.replaces != 0) {
                code.u1(each.before.endsWith(")I") ? ISTORE : ASTORE).u1(each.replaces);
            }
        }
        while (code.size % 4 != 0) {
            code.u1(NOP);
        }
        prologue = code.size;
    }

    private void findInsertions() {
        for (int offset = 0; offset < length && edit.after != null; offset = next(offset)) {
            int opcode = file.u1(start + offset);
            if (edit.afterCallOf == null) {
                if (opcode == RETURN || opcode == ARETURN) {
                    insertBefore(offset);
                }
            } else if (opcode == INVOKESTATIC
                    && file.refersTo(file.u2(start + offset + 1), edit.afterCallOf)) {
                insertBefore(next(offset));
            }
        }
    }

    private void insertBefore(int offset) {
        if (insertionCount == insertions.length) {
            insertions = Arrays.copyOf(insertions, 2 * insertionCount);
        }
        insertions[insertionCount++] = offset;
    }

    private int next(int offset) {
        int opcode = file.u1(start + offset), table = (offset + 4) & ~3, end;
        if (opcode == TABLESWITCH) {
            end = table + 16 + 4 * (file.u4(start + table + 8) - file.u4(start + table + 4));
        } else if (opcode == LOOKUPSWITCH) {
            end = table + 8 + 8 * file.u4(start + table + 4);
        } else if (opcode == WIDE) {
            end = offset + (file.u1(start + offset + 1) == IINC ? 6 : 4);
        } else {
            end = offset + LENGTHS.charAt(opcode) - '0';
        }
        ClassBytes.require(end > offset && end <= length);
        return end;
    }

    private void writeBody() {
        if (insertionCount == 0 && edit.instead == null) {
            code.add(file.bytes, start, start + length);
            return;
        }
        int hook = insertionCount == 0 ? 0 : file.addHook(edit.after), inserted = 0;
        for (int offset = 0, end; offset < length; offset = end) {
            if (inserted < insertionCount && insertions[inserted] == offset) {
                code.u1(edit.afterLoads).u1(INVOKESTATIC).u2(hook);
                inserted++;
            }
            end = next(offset);
            writeInstruction(offset, start + offset, start + end);
        }
    }

    private void writeInstruction(int offset, int at, int end) {
        int opcode = file.u1(at), here = code.size;
        if ((opcode >= IFEQ && opcode <= JSR) || opcode == IFNULL || opcode == IFNONNULL) {
            int jump = moved(offset + (short) file.u2(at + 1)) - here;
            ClassBytes.require(jump == (short) jump);
            code.u1(opcode).u2(jump & 0xFFFF);
        } else if (opcode == GOTO_W || opcode == JSR_W) {
            code.u1(opcode).u4(moved(offset + file.u4(at + 1)) - here);
        } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            int table = start + ((offset + 4) & ~3);
            code.add(file.bytes, at, table);
            for (int word = 0; table + 4 * word < end; word++) {
                int value = file.u4(table + 4 * word);
                boolean jump = word == 0 || (word >= 3 && (opcode == TABLESWITCH || word % 2 == 1));
                code.u4(jump ? moved(offset + value) - here : value);
            }
        } else if (opcode == INVOKEINTERFACE && edit.instead != null
                && file.refersTo(file.u2(at + 1), edit.insteadOf)) {
            call(code, edit.instead).u1(NOP).u1(NOP);
        } else {
            code.add(file.bytes, at, end);
        }
    }

    /** Returns where the old attributes start. Ours is the last handler, so it is tried last. */
    private int writeHandlers(Buffer out) {
        int count = file.u2(start + length), at = start + length + 2;
        out.u2(count + (handler == 0 ? 0 : 1));
        for (; count > 0; count--, at += 8) {
            out.u2(moved(file.u2(at))).u2(moved(file.u2(at + 2))).u2(moved(file.u2(at + 4)));
            out.u2(file.u2(at + 6));
        }
        if (handler != 0) {
            out.u2(prologue).u2(handler).u2(handler).u2(0);
        }
        return at;
    }

    /** Other attributes, such as type annotations, are of no use to the JVM, and are left out. */
    private void writeAttributes(Buffer out, int countAt) {
        Buffer kept = new Buffer(256);
        int keptCount = 0, frames = 0, at = countAt + 2;
        for (int count = file.u2(countAt); count > 0; count--, at = file.afterAttribute(at)) {
            String name = file.ascii(file.u2(at));
            if (name.equals("StackMapTable")) {
                frames = at;
            } else if (name.equals("LineNumberTable") || name.startsWith("LocalVariable")) {
                kept.attribute(file.u2(at), rows(at, name.equals("LineNumberTable") ? 4 : 10));
                keptCount++;
            }
        }
        ClassBytes.require(at == file.afterAttribute(attribute));
        if (file.u2(6) >= FIRST_WITH_FRAMES) {
            kept.attribute(file.addText("StackMapTable"), frames(frames));
            keptCount++;
        }
        out.u2(keptCount).add(kept);
    }

    /** A table of lines or of variables. What began with the method still does. */
    private Buffer rows(int table, int width) {
        int count = file.u2(table + 6), end = file.afterAttribute(table);
        ClassBytes.require(table + 8 + count * width == end);
        Buffer out = new Buffer(2 + count * width).u2(count);
        for (int at = table + 8; at < end; at += width) {
            int from = file.u2(at), movedFrom = from == 0 ? 0 : moved(from);
            out.u2(movedFrom);
            out.u2(width == 4 ? file.u2(at + 2) : moved(from + file.u2(at + 2)) - movedFrom);
            out.add(file.bytes, at + 4, at + width);
        }
        return out;
    }

    private Buffer frames(int table) {
        int count = table == 0 ? 0 : file.u2(table + 6), at = table + 8, offset = -1, last = -1;
        Buffer out = new Buffer(64);
        out.u2(count + (afterOwnName == 0 ? 0 : 1) + (handler == 0 ? 0 : 1));
        if (afterOwnName != 0) {
            out.u1(SAME_EXTENDED).u2(last = afterOwnName);
        }
        for (; count > 0; count--) {
            int kind = file.u1(at++);
            if (kind < RESERVED) {
                offset += 1 + kind % ONE_ITEM;
                kind = kind < ONE_ITEM ? SAME_EXTENDED : ONE_ITEM_EXTENDED;
            } else {
                ClassBytes.require(kind >= ONE_ITEM_EXTENDED);
                offset += 1 + file.u2(at);
                at += 2;
            }
            out.u1(kind).u2(moved(offset) - last - 1);
            last = moved(offset);
            if (kind == FULL) {
                at = types(out.u2(file.u2(at)), at + 2, file.u2(at));
                at = types(out.u2(file.u2(at)), at + 2, file.u2(at));
            } else {
                at = types(out, at, kind == ONE_ITEM_EXTENDED ? 1 : kind - SAME_EXTENDED);
            }
        }
        ClassBytes.require(table == 0 || at == file.afterAttribute(table));
        if (handler != 0) {
            out.u1(FULL).u2(handler - last - 1).u2(0).u2(1);
            out.u1(OBJECT).u2(file.addClass("java/lang/Throwable"));
        }
        return out;
    }

    private int types(Buffer out, int at, int count) {
        for (; count > 0; count--) {
            int type = file.u1(at++);
            out.u1(type);
            if (type == OBJECT || type == UNINITIALIZED) {
                out.u2(type == OBJECT ? file.u2(at) : moved(file.u2(at)));
                at += 2;
            }
        }
        return at;
    }
}
