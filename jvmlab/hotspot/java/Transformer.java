package jvmlab.hotspot;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;

/** It can retransform, so it runs after all agents that cannot. Agents.java deals with the others. */
final class Transformer implements ClassFileTransformer {
    @Override
    public byte[] transform(
            Module module, ClassLoader loader, String name, Class<?> redefined,
            ProtectionDomain domain, byte[] bytes) {
        try {
            if (Loaders.isOurs(loader, name) || (Layers.present && ModuleClasses.isPrepared(bytes))) {
                return null;
            }
            if (Agents.present) {
                Activity.current().rewritten = null;
            }
            boolean library = loader == null ? module.isNamed() : !Loaders.isPrograms(loader);
            if (library || Loaders.isJdk(module)) {
                return name != null && HookTable.concerns(name) ? rewritten(bytes, null) : null;
            }
            if (!Setup.rewrite) {
                return null;
            }
            Definition known = redefined == null ? null : Definitions.of(redefined);
            if (known != null && !known.generated) {
                bytes = Agents.startingPoint(known, ModuleClasses.withoutHooks(known, bytes));
            }
            Definition definition = redefined == null
                    ? Definitions.begin(loader, name, bytes, domain)
                    : Definitions.again(redefined, bytes);
            boolean ours = definition != null && !definition.generated;
            return ours && Loaders.seesHooks(loader) ? rewritten(bytes, definition) : null;
        } catch (RuntimeException | VirtualMachineError malformedOrExhausted) {
            return null; // the JVM gets the class as it is
        }
    }

    /** Null if there is nothing to change. With no `definition`, the class is the JDK's. */
    static byte[] rewritten(byte[] bytes, Definition definition) {
        Agents.Rewritten done = new Agents.Rewritten();
        done.definition = definition;
        done.plain = bytes;
        try {
            done.ours = definition == null ? Rewriter.ofJdk(bytes) : Rewriter.ofProgram(bytes, definition);
        } catch (RuntimeException malformed) {
            return null;
        }
        if (Agents.present) {
            Activity.current().rewritten = done;
        }
        return done.ours;
    }
}
