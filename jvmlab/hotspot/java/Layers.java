package jvmlab.hotspot;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ResolvedModule;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import jdk.internal.misc.VM;

/** Notes the program's layers and modules, and what they gain at run time, as modules.py reads it. */
final class Layers {
    /** Whether the program has modules or layers. Until then, none of this costs anything. */
    static volatile boolean present;
    private static final Map<ModuleLayer, Integer> numbers = new WeakHashMap<>();
    private static int count;

    /** What `java` was given for an option that may be repeated, such as "addreads". */
    static List<String> option(String name) {
        List<String> values = new ArrayList<>();
        String prefix = "jdk.module." + name + ".";
        for (String value; (value = VM.getSavedProperty(prefix + values.size())) != null; ) {
            values.add(value);
        }
        return values;
    }

    static void start() {
        List<String> added = option("addmods");
        added.remove(OurModule.NAME); // each -javaagent adds it
        if (VM.getSavedProperty("jdk.module.path") != null || VM.getSavedProperty("jdk.module.main") != null
                || !option("addreads").isEmpty() || !Set.of(OurModule.NAME).containsAll(added)) {
            OurModule.hide(added);
            begin();
        }
    }

    private static void begin() {
        present = true;
        List<String> added = option("addmods");
        added.removeAll(Set.of(OurModule.NAME));
        Notes.queue("module_options", VM.getSavedProperty("jdk.module.path"),
                VM.getSavedProperty("jdk.module.main"), listed(added), listed(option("addreads")),
                listed(option("addexports")), listed(option("addopens")));
        note(ModuleLayer.boot());
    }

    static void made(ModuleLayer layer) {
        for (Module module : layer.modules()) {
            if (isJdks(layer.configuration().findModule(module.getName()).get())) {
                return; // the JDK adds a module so, for an agent that is attached
            }
        }
        String stack = Stack.nearIfPossible();
        boolean first;
        synchronized (Notes.LOCK) {
            if (first = !present) {
                begin();
            }
            Notes.add("layer_made", stack, note(layer));
        }
        if (first) {
            Setup.hookAgain(Module.class);
        }
    }

    private static int note(ModuleLayer layer) {
        List<Object> parents = new ArrayList<>(), jdk = new ArrayList<>();
        for (ModuleLayer parent : layer.parents()) {
            if (numbers.containsKey(parent)) {
                parents.add(numbers.get(parent));
            }
        }
        Configuration configuration = layer.configuration();
        for (ResolvedModule resolved : configuration.modules()) {
            if (isJdks(resolved)) {
                jdk.add(resolved.name());
            } else {
                note(layer.findModule(resolved.name()).get(), resolved.reference().location().orElse(null));
            }
        }
        Notes.add("layer", listed(parents), listed(jdk));
        numbers.put(layer, count);
        return count++;
    }

    private static boolean isJdks(ResolvedModule module) {
        URI location = module.reference().location().orElse(null);
        return location != null && "jrt".equals(location.getScheme())
                && (module.name().startsWith("java.") || module.name().startsWith("jdk."));
    }

    private static void note(Module module, URI location) {
        ModuleDescriptor declared = module.getDescriptor();
        List<String> requires = new ArrayList<>(), exports = new ArrayList<>(), opens = new ArrayList<>();
        List<String> provides = new ArrayList<>(), reads = new ArrayList<>();
        for (ModuleDescriptor.Requires each : declared.requires()) {
            requires.add(row(each.name(), each.modifiers()));
        }
        for (ModuleDescriptor.Exports each : declared.exports()) {
            exports.add(row(each.source(), each.targets()));
        }
        for (ModuleDescriptor.Opens each : declared.opens()) {
            opens.add(row(each.source(), each.targets()));
        }
        for (ModuleDescriptor.Provides each : declared.provides()) {
            provides.add(row(each.service(), each.providers()));
        }
        for (Object other : (Set<?>) Fields.get(module, Module.class, "reads")) {
            if (other != OurModule.hidden) {
                reads.add(id((Module) other));
            }
        }
        Notes.queue("module", id(module),
                declared.isAutomatic() ? "automatic" : declared.isOpen() ? "open" : "normal",
                declared.rawVersion().orElse(null), spelt(location), listed(declared.packages()),
                listed(requires), listed(exports), listed(opens), listed(declared.uses()),
                listed(provides), listed(reads));
        Loaders.Entry loader = Loaders.entry(module.getClassLoader());
        for (String name : loader == null ? Set.<String>of() : declared.packages()) {
            loader.modules.put(name, new WeakReference<>(module));
        }
    }

    /** `subject` is a package or a service. modules.py leaves out what the JDK does for itself. */
    static void granted(String relation, Module source, Module target, String subject) {
        if (source.getLayer() != null && !Activity.current().muted && !Notes.isFull()) {
            Notes.add("grant", Stack.nearIfPossible(), relation, id(source),
                    target == null ? "" : id(target), subject);
        }
    }

    private static String id(Module module) {
        return Loaders.id(module.getClassLoader()) + ";" + (module.isNamed() ? module.getName() : "");
    }

    /** Without a user's name and password. */
    private static String spelt(URI uri) {
        if (uri == null) {
            return "";
        }
        if ("file".equals(uri.getScheme()) && uri.getRawAuthority() == null && !uri.isOpaque()) {
            return "file:" + uri.getRawPath();
        }
        String user = uri.getRawUserInfo();
        return user == null ? uri.toString() : uri.toString().replace(user + "@", "");
    }

    private static String row(String first, Iterable<?> rest) {
        StringBuilder row = new StringBuilder(first);
        for (Object each : rest) {
            row.append(';').append(each);
        }
        return row.toString();
    }

    private static String listed(Iterable<?> items) {
        StringBuilder list = new StringBuilder();
        for (Object each : items) {
            list.append(each).append(Notes.ITEM);
        }
        return list.toString();
    }
}
