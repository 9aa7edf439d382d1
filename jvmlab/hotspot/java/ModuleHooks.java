package jvmlab.hotspot;

import java.security.ProtectionDomain;

/** What the methods in HookTable call for layers and modules. */
public final class ModuleHooks {
    public static byte[] bytesToDefine(
            ClassLoader loader, String name, byte[] bytes, int start, int size,
            ProtectionDomain domain) {
        return Layers.present && Loaders.isPrograms(loader) && Hooks.fits(bytes, start, size)
                ? ModuleClasses.prepared(loader, name, bytes, start, size, domain)
                : bytes;
    }

    public static int startToDefine(byte[] bytes, int start) {
        return Layers.present && bytes != null && bytes == Activity.current().prepared ? 0 : start;
    }

    public static int sizeToDefine(byte[] bytes, int size) {
        return Layers.present && bytes != null && bytes == Activity.current().prepared ? bytes.length : size;
    }

    public static void layerMade(ModuleLayer layer) {
        Layers.made(layer);
    }

    public static void addingReads(Module source, Module target) {
        if (target != null) {
            Layers.granted("reads", source, target, null);
        }
    }

    public static void addingPackage(Module source, String name, Module target, boolean open) {
        if (target != null && name != null && source.isNamed() && source.getPackages().contains(name)) {
            Layers.granted(open ? "opens" : "exports", source, target, name);
        }
    }

    public static void addingUses(Module source, Class<?> service) {
        Layers.granted("uses", source, null, service.getName());
    }

    public static void loadingModule() {
        OurModule.show();
    }

    public static void denied(Throwable error) {
        try {
            Errors.denied(error);
        } catch (VirtualMachineError exhausted) {
            // The program gets its exception all the same.
        }
    }
}
