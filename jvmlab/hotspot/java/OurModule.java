package jvmlab.hotspot;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.misc.VM;

/** With -m, java.instrument may be in the boot layer only for our sake. The program must not list it. */
final class OurModule {
    static final String NAME = "java.instrument";
    static volatile Module hidden;
    private static Map<?, ?> modules, resolved; // as they were

    /** `added` are the values of --add-modules, without the one that stands for our agent. */
    static void hide(List<String> added) {
        ModuleLayer boot = ModuleLayer.boot();
        String roots = ",".concat(String.join(",", added)).concat(",");
        if (VM.getSavedProperty("jdk.module.main") == null || roots.contains("," + NAME + ",")
                || roots.contains(",ALL-DEFAULT,") || roots.contains(",ALL-SYSTEM,") || Agents.areGiven()) {
            return;
        }
        for (Module module : boot.modules()) {
            for (ModuleDescriptor.Requires each : module.getDescriptor().requires()) {
                if (each.name().equals(NAME)
                        && !each.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC)) {
                    return;
                }
            }
        }
        hidden = boot.findModule(NAME).get();
        modules = (Map<?, ?>) Fields.get(boot, ModuleLayer.class, "nameToModule");
        resolved = (Map<?, ?>) Fields.get(boot.configuration(), Configuration.class, "nameToModule");
        list(without(modules), without(resolved));
    }

    /** The JDK is about to look for a module, perhaps for an agent that is being attached. */
    static synchronized void show() {
        if (modules != null) {
            list(modules, resolved);
            modules = null;
        }
    }

    private static Map<?, ?> without(Map<?, ?> all) {
        Map<?, ?> rest = new HashMap<>(all);
        rest.remove(NAME);
        return rest;
    }

    private static void list(Map<?, ?> inLayer, Map<?, ?> inConfiguration) {
        ModuleLayer boot = ModuleLayer.boot();
        Fields.set(boot, ModuleLayer.class, "nameToModule", inLayer);
        Fields.set(boot, ModuleLayer.class, "modules", null); // it is made again from the map
        Configuration configuration = boot.configuration();
        Fields.set(configuration, Configuration.class, "nameToModule", inConfiguration);
        Fields.set(configuration, Configuration.class, "modules", Set.copyOf(inConfiguration.values()));
    }
}
