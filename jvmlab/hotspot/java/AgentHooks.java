package jvmlab.hotspot;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import jdk.internal.vm.annotation.Hidden;

/** What the methods in HookTable call for the program's own agents. */
public final class AgentHooks {
    public static void agentStarting(String name) {
        Notes.add("agent", name);
    }

    public static void transformerAdded() {
        Agents.present = true;
    }

    /** Is called in place of each transformer, and is in no stack trace. */
    @Hidden
    public static byte[] transform(
            ClassFileTransformer transformer, Module module, ClassLoader loader, String name,
            Class<?> redefined, ProtectionDomain domain, byte[] bytes) throws Throwable {
        if (transformer instanceof Transformer) {
            return transformer.transform(module, loader, name, redefined, domain, bytes);
        }
        if (Loaders.isOurs(loader, name)) {
            return null;
        }
        Agents.Rewritten source = Agents.source(bytes);
        byte[] before = source == null ? bytes.clone() : source.plain, after;
        try { // a transformer may write to the array that it is given
            byte[] given = source == null ? bytes : before.clone();
            after = transformer.transform(module, loader, name, redefined, domain, given);
        } catch (Throwable thrown) {
            Agents.transformed(transformer, loader, name, redefined, before, null, thrown, source);
            throw thrown;
        }
        return Agents.transformed(transformer, loader, name, redefined, before, after, null, source);
    }

    public static void redefining(Object asked) {
        Agents.begin((Object[]) asked);
    }

    public static void redefined() {
        Agents.end(null);
    }

    public static void notRedefined(Object thrown) {
        Agents.end((Throwable) thrown);
    }
}
